package dev.gannet.index.segment;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.text.PassageTerms;
import dev.gannet.index.vector.Ancestor;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds, opens and removes segment files, keeping the catalog's record of them true. Every method
 * blocks.
 */
public final class SegmentStore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentStore.class);

  /** Longer than any build, after which a segment never published is taken to be a crash's. */
  private static final Duration LONGEST_BUILD = Duration.ofDays(1);

  private final SegmentCatalog catalog;
  private final ObjectStore objects;

  /** Each segment closes once, which bounds the queue. */
  private final ThreadPoolExecutor closer = Pools.background("closing", 1, Integer.MAX_VALUE);

  /** Segments opened to verify them, kept for the snapshot that will want them next. */
  private final Cache<String, Segment> verified =
      Caffeine.newBuilder()
          .expireAfterWrite(Duration.ofMinutes(1))
          .scheduler(Scheduler.systemScheduler())
          .evictionListener(
              (@Nullable String _, @Nullable Segment segment, RemovalCause _) ->
                  requireNonNull(segment).release())
          .build();

  public SegmentStore(SegmentCatalog catalog, ObjectStore objects) {
    this.catalog = catalog;
    this.objects = objects;
    // A search may outlast the store.
    closer.setRejectedExecutionHandler((close, _) -> close.run());
  }

  /**
   * Registers, writes, syncs and verifies a segment, and returns its name. Documents are in id
   * order.
   */
  public String build(
      String tenant,
      Generation generation,
      List<IndexedDocument> documents,
      @Nullable Ancestor ancestor,
      BuildControl control) {
    requireAnalyzer(generation);
    String name = UUID.randomUUID() + ".seg";
    catalog.register(tenant, generation.id(), name);
    boolean built = false;
    try {
      int chunks =
          Segment.write(
              objects.draft(name),
              objects.draft(scratch(name)),
              name,
              generation,
              documents,
              ancestor,
              control);
      objects.put(name);
      Segment segment = open(name, generation);
      verified.put(name, segment);
      if (segment.table().documentCount() != documents.size()
          || segment.table().chunkCount() != chunks) {
        throw new IOException("it does not hold what was written");
      }
      built = true;
      return name;
    } catch (IOException e) {
      // At once, since on a full disk the catalog needs the room to record anything.
      deleteQuietly(name);
      throw GannetException.storage("write a segment", e);
    } finally {
      if (!built) {
        evictQuietly(name);
        discard(name);
      }
    }
  }

  /** The caller holds the segment, and must release it. */
  public Segment open(String name, Generation generation) {
    Segment warm = verified.asMap().remove(name);
    if (warm != null) {
      return warm;
    }
    requireAnalyzer(generation);
    try {
      Path file = objects.fetch(name);
      try {
        return Segment.open(file, name, generation, closer);
      } catch (IOException | GannetException e) {
        // The file may be only this node's copy, damaged or trimmed away since it was fetched.
        LOG.debug("Fetching segment {} again", name, e);
        objects.evict(name);
        return Segment.open(objects.fetch(name), name, generation, closer);
      }
    } catch (NoSuchFileException _) {
      throw SegmentFile.damaged(name, "its file is missing");
    } catch (IOException e) {
      throw GannetException.storage("read segment " + name, e);
    }
  }

  /**
   * Puts a copy of a live segment, built by this release, in its place, and returns it for the
   * caller to hold. Throws if another node has replaced the segment first.
   */
  public Segment rebuild(
      TenantHead head, Segment old, long foldedVersion, List<IndexedDocument> documents) {
    LOG.info(
        "Rebuilding the keyword index of {} passages in tenant {}",
        old.table().chunkCount(),
        head.tenant());
    Generation generation = requireNonNull(head.generation());
    Ancestor itself =
        new Ancestor(old.vectors(), IntStream.range(0, old.table().chunkCount()).toArray());
    String name =
        build(head.tenant(), generation, documents, itself, BuildControl.onAllCores(() -> false));
    try {
      if (!catalog.replace(
          head.tenant(), List.of(old.name()), new Manifest.Entry(name, foldedVersion))) {
        throw GannetException.overloaded("rebuilds of the same segment");
      }
      return open(name, generation);
    } finally {
      discard(name);
    }
  }

  /** Gives up a segment unless the catalog shows that it was published. Never throws. */
  public void discard(String name) {
    Segment warm = verified.asMap().remove(name);
    if (warm != null) {
      warm.release();
    }
    try {
      catalog.abandon(name);
    } catch (GannetException e) {
      LOG.debug("Segment {} stays registered until it expires", name, e);
    }
  }

  /** Deletes the files that no manifest names. Searches that still hold one keep their mapping. */
  public void collectGarbage() {
    try {
      List<String> deleted = deleteAll(catalog.retired(LONGEST_BUILD));
      if (!deleted.isEmpty()) {
        catalog.forget(deleted);
      }
    } catch (GannetException e) {
      LOG.debug("Clean-up will be tried again", e);
    }
  }

  /** Returns those that are gone. It stops if the store is out, rather than wait for each. */
  private List<String> deleteAll(List<String> names) {
    List<String> deleted = new ArrayList<>();
    try {
      for (String name : names) {
        if (deleteQuietly(name)) {
          deleted.add(name);
        }
      }
    } catch (GannetException e) {
      LOG.warn("Could not remove old segments, and will try again: {}", e.getMessage());
    }
    return deleted;
  }

  private void evictQuietly(String name) {
    try {
      objects.evict(scratch(name));
      objects.evict(name);
    } catch (IOException e) {
      LOG.debug("The copy of segment {} stays until the store is tidied", name, e);
    }
  }

  private boolean deleteQuietly(String name) {
    try {
      objects.delete(scratch(name));
      objects.delete(name);
      return true;
    } catch (IOException e) {
      LOG.warn(
          "Could not remove segment {}, and will try again: {}", name, GannetException.reason(e));
      return false;
    }
  }

  private static String scratch(String name) {
    return name + ".scratch";
  }

  private static void requireAnalyzer(Generation generation) {
    if (generation.recipe().analyzer() != PassageTerms.VERSION) {
      throw new GannetException(
          ErrorCode.MODEL_MISMATCH,
          "This tenant was indexed by analyzer "
              + generation.recipe().analyzer()
              + " and this Gannet has "
              + PassageTerms.VERSION
              + "; use the release that built it.");
    }
  }

  @Override
  public void close() {
    for (String name : verified.asMap().keySet()) {
      Optional.ofNullable(verified.asMap().remove(name)).ifPresent(Segment::release);
    }
    closer.close();
  }
}
