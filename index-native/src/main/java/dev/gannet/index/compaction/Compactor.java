package dev.gannet.index.compaction;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.index.segment.LazyList;
import dev.gannet.index.segment.SegmentStore;
import dev.gannet.index.snapshot.DocumentCursor;
import dev.gannet.index.snapshot.SegmentView;
import dev.gannet.index.snapshot.Snapshot;
import dev.gannet.index.snapshot.TenantIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Merges segments in the background.
 *
 * <p>A merge copies the live documents of one snapshot, and records that snapshot's version. Later
 * log entries still apply to the result, so it needs no lock and cannot undo a revocation. Large
 * merges have a thread of their own, or small segments would pile up behind one.
 */
public final class Compactor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final int LARGE_MERGE_CHUNKS = 20_000;

  private final SegmentCatalog catalog;
  private final SegmentStore store;

  // Each segment is in one merge at most, which bounds these queues.
  private final ExecutorService smallMerges =
      Pools.over("small-merges", 1, new LinkedBlockingQueue<>());
  private final ExecutorService largeMerges =
      Pools.over("large-merges", 1, new LinkedBlockingQueue<>());
  private final Map<String, CompletableFuture<?>> mergesBySegment = new HashMap<>();

  /** After a failure such as a full disk, a tenant rests rather than fail again on every write. */
  private final Cache<TenantIndex, Boolean> resting =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  private volatile boolean closed;

  public Compactor(SegmentCatalog catalog, SegmentStore store) {
    this.catalog = catalog;
    this.store = store;
  }

  /** Starts the merges that the policy wants. Never blocks. */
  public synchronized void consider(TenantIndex tenant) {
    while (!closed && resting.getIfPresent(tenant) == null) {
      Snapshot snapshot = tenant.leaseCurrent();
      List<SegmentView> chosen = MergePolicy.choose(idle(snapshot), Compactor::size);
      if (chosen.isEmpty()) {
        snapshot.close();
        return;
      }
      var _ = start(tenant, snapshot, chosen);
    }
  }

  /** Blocks until the tenant's merges, and those that they lead to, have finished. */
  public void settle(TenantIndex tenant) {
    Futures.await(tenant.refresh());
    for (List<CompletableFuture<?>> running = running(tenant);
        !running.isEmpty();
        running = running(tenant)) {
      running.forEach(CompletableFuture::join);
    }
  }

  /** Blocks while the tenant's segments are merged into one. */
  public void mergeAll(TenantIndex tenant) {
    settle(tenant);
    CompletableFuture<?> merge;
    synchronized (this) {
      Snapshot snapshot = tenant.leaseCurrent();
      merge = start(tenant, snapshot, idle(snapshot));
    }
    merge.join();
  }

  private synchronized List<CompletableFuture<?>> running(TenantIndex tenant) {
    consider(tenant);
    try (Snapshot snapshot = tenant.leaseCurrent()) {
      List<CompletableFuture<?>> running = new ArrayList<>();
      names(snapshot.views())
          .forEach(name -> Optional.ofNullable(mergesBySegment.get(name)).ifPresent(running::add));
      return running;
    }
  }

  private List<SegmentView> idle(Snapshot snapshot) {
    return snapshot.views().stream()
        .filter(view -> !mergesBySegment.containsKey(view.segment().name()))
        .toList();
  }

  /** Takes over the lease on the snapshot. */
  private CompletableFuture<?> start(
      TenantIndex tenant, Snapshot snapshot, List<SegmentView> views) {
    boolean large =
        views.stream().mapToLong(SegmentView::liveChunkCount).sum() >= LARGE_MERGE_CHUNKS;
    CompletableFuture<?> merge =
        CompletableFuture.runAsync(
            () -> run(tenant, snapshot, views), large ? largeMerges : smallMerges);
    names(views).forEach(name -> mergesBySegment.put(name, merge));
    return merge;
  }

  private void run(TenantIndex tenant, Snapshot snapshot, List<SegmentView> views) {
    try (snapshot) {
      merge(snapshot.head(), views);
      Futures.await(tenant.refresh());
      store.collectGarbage();
    } catch (RuntimeException | OutOfMemoryError e) {
      resting.put(tenant, true);
      if (!closed) {
        LOG.warn(
            "Compaction of tenant {} will be tried again later: {}",
            snapshot.head().tenant(),
            e.getMessage(),
            e instanceof GannetException ? null : e);
      }
    } finally {
      synchronized (this) {
        names(views).forEach(mergesBySegment::remove);
        consider(tenant);
      }
    }
  }

  private void merge(TenantHead head, List<SegmentView> views) {
    checkpoint();
    List<DocumentCursor.Position> order = new ArrayList<>();
    for (DocumentCursor cursor = new DocumentCursor(views, ""); cursor.hasNext(); ) {
      order.add(cursor.next());
    }
    if (order.isEmpty()) {
      catalog.replace(head.tenant(), names(views), null);
      return;
    }
    List<IndexedDocument> documents =
        new LazyList<>(
            order.size(), i -> views.get(order.get(i).view()).export(order.get(i).document()));
    String name =
        store.build(head.tenant(), requireNonNull(head.generation()), documents, this::checkpoint);
    boolean replaced = false;
    try {
      replaced =
          catalog.replace(head.tenant(), names(views), new Manifest.Entry(name, head.version()));
    } finally {
      if (!replaced) {
        store.discard(name);
      }
    }
  }

  private void checkpoint() {
    if (closed) {
      throw new CancellationException();
    }
  }

  private static List<String> names(List<SegmentView> views) {
    return views.stream().map(view -> view.segment().name()).toList();
  }

  private static MergePolicy.Size size(SegmentView view) {
    int deleted = view.segment().table().chunkCount() - view.liveChunkCount();
    return new MergePolicy.Size(
        Math.max(view.liveChunkCount(), view.liveDocumentCount()),
        deleted + view.patchedDocumentCount(),
        view.liveDocumentCount() == 0);
  }

  /** Abandons the merges under way; the next start takes them up again. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    smallMerges.close();
    largeMerges.close();
  }
}
