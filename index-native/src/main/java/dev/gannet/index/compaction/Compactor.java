package dev.gannet.index.compaction;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.GannetException;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.segment.EdgeBudget;
import dev.gannet.index.segment.Segment;
import dev.gannet.index.segment.SegmentStore;
import dev.gannet.index.snapshot.SegmentView;
import dev.gannet.index.snapshot.Snapshot;
import dev.gannet.index.snapshot.TenantIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Merges segments in the background, and then derives their edge layout.
 *
 * <p>A merge copies the live documents of one snapshot, and records that snapshot's version. Later
 * log entries still apply to the result, so it needs no lock and cannot undo a revocation. Long
 * jobs have a thread of their own, or small segments would pile up behind one. All but tiny merges
 * yield to searches; those save them more than they cost.
 */
public final class Compactor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final int LARGE_MERGE_CHUNKS = 10_000;
  private static final int TINY_MERGE_CHUNKS = 2000;

  /** During a load that nobody searches, this many segments may wait for one merge at its end. */
  private static final int MOST_DEFERRED = 256;

  private static final int SMALLEST_DEFERRED_CHUNKS = 500;

  private final SegmentCatalog catalog;
  private final SegmentStore store;
  private final EdgeBudget edgeBudget;
  private final BooleanSupplier searchedLately;

  // Each segment is in one job of each kind at most, which bounds these queues.
  private final ExecutorService tinyJobs = Pools.bounded("tiny-merges", 1, Integer.MAX_VALUE);
  private final ExecutorService shortJobs = Pools.background("small-merges", 1, Integer.MAX_VALUE);
  private final ExecutorService longJobs = Pools.background("large-merges", 1, Integer.MAX_VALUE);
  private final Map<String, CompletableFuture<?>> merges = new ConcurrentHashMap<>();
  private final Set<String> derivations = new HashSet<>();

  /** One long merge at a time is planned for a tenant: the next is then wider, and skips tiers. */
  private final Map<TenantIndex, CompletableFuture<?>> longMerges = new HashMap<>();

  /** After a failure such as a full disk, a tenant waits rather than fail again on every write. */
  private final Cache<TenantIndex, Boolean> failedLately =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  private volatile boolean closed;

  public Compactor(
      SegmentCatalog catalog,
      SegmentStore store,
      EdgeBudget edgeBudget,
      BooleanSupplier searchedLately) {
    this.searchedLately = searchedLately;
    this.catalog = catalog;
    this.store = store;
    this.edgeBudget = edgeBudget;
  }

  /** Starts the work that is due. Never blocks. */
  public void consider(TenantIndex tenant) {
    plan(tenant, tenant.isQuiet());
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
    CompletableFuture<?> merge = null;
    while (merge == null) {
      settle(tenant);
      synchronized (this) {
        Snapshot snapshot = tenant.leaseCurrent();
        if (idle(snapshot).size() == snapshot.views().size()) {
          merge = startMerge(tenant, snapshot, snapshot.views());
        } else {
          snapshot.close();
        }
      }
    }
    merge.join();
  }

  /** Whether segments are piling up while merges run. */
  public synchronized boolean isBehind(TenantIndex tenant) {
    try (Snapshot snapshot = tenant.leaseCurrent()) {
      return idle(snapshot).size() < snapshot.views().size()
          && snapshot.views().size() > 2 * MergePolicy.FAN_IN;
    }
  }

  /** Whether work is under way, or would start if writes paused. */
  public synchronized boolean isBusy(TenantIndex tenant) {
    try (Snapshot snapshot = tenant.leaseCurrent()) {
      return longMerges.containsKey(tenant)
          || !MergePolicy.choose(snapshot.views(), Compactor::size, true).isEmpty()
          || snapshot.views().stream()
              .map(SegmentView::segment)
              .anyMatch(
                  segment ->
                      merges.containsKey(segment.name())
                          || derivations.contains(segment.name())
                          || segment.wantsEdges(edgeBudget));
    }
  }

  private synchronized void plan(TenantIndex tenant, boolean quiet) {
    while (!closed && failedLately.getIfPresent(tenant) == null) {
      Snapshot snapshot = tenant.leaseCurrent();
      List<SegmentView> idle = idle(snapshot);
      boolean merging = idle.size() < snapshot.views().size();
      if (!quiet && !searchedLately.getAsBoolean() && idle.size() < MOST_DEFERRED) {
        idle =
            idle.stream().filter(view -> view.liveChunkCount() < SMALLEST_DEFERRED_CHUNKS).toList();
      }
      List<SegmentView> chosen = MergePolicy.choose(idle, Compactor::size, quiet && !merging);
      if (!chosen.isEmpty() && !(isLarge(chosen) && longMerges.containsKey(tenant))) {
        var _ = startMerge(tenant, snapshot, chosen);
        continue;
      }
      try (snapshot) {
        if (!longMerges.containsKey(tenant)) {
          idle.forEach(view -> considerEdges(tenant, view.segment()));
        }
        return;
      }
    }
  }

  private synchronized List<CompletableFuture<?>> running(TenantIndex tenant) {
    plan(tenant, true);
    try (Snapshot snapshot = tenant.leaseCurrent()) {
      List<CompletableFuture<?>> running = new ArrayList<>();
      Merge.names(snapshot.views())
          .forEach(name -> Optional.ofNullable(merges.get(name)).ifPresent(running::add));
      Optional.ofNullable(longMerges.get(tenant)).ifPresent(running::add);
      return running;
    }
  }

  private List<SegmentView> idle(Snapshot snapshot) {
    return snapshot.views().stream()
        .filter(view -> !merges.containsKey(view.segment().name()))
        .toList();
  }

  /** Takes over the lease on the snapshot. */
  private CompletableFuture<?> startMerge(
      TenantIndex tenant, Snapshot snapshot, List<SegmentView> views) {
    boolean large = isLarge(views);
    Runnable work =
        () -> {
          try (snapshot) {
            BuildControl control =
                large ? BuildControl.onAllCores(() -> closed) : new BuildControl(1, () -> closed);
            control.checkpoint();
            new Merge(snapshot.head(), views).run(catalog, store, control);
          }
          Futures.await(tenant.refresh());
          store.collectGarbage();
        };
    CompletableFuture<?> merge =
        start(
            tenant,
            large ? longJobs : liveChunks(views) < TINY_MERGE_CHUNKS ? tinyJobs : shortJobs,
            work,
            () -> {
              Merge.names(views).forEach(merges::remove);
              if (large) {
                longMerges.remove(tenant);
              }
            });
    Merge.names(views).forEach(name -> merges.put(name, merge));
    if (large) {
      longMerges.put(tenant, merge);
    }
    return merge;
  }

  private void considerEdges(TenantIndex tenant, Segment segment) {
    String name = segment.name();
    if (!segment.wantsEdges(edgeBudget) || !derivations.add(name)) {
      return;
    }
    segment.retain();
    Runnable work =
        () -> {
          try {
            segment.deriveEdges(
                edgeBudget,
                BuildControl.onAllCores(
                    () -> closed || merges.containsKey(name) || segment.hasOneHolder()));
          } finally {
            segment.release();
          }
        };
    var _ = start(tenant, longJobs, work, () -> derivations.remove(name));
  }

  private CompletableFuture<?> start(
      TenantIndex tenant, Executor thread, Runnable work, Runnable forget) {
    return CompletableFuture.runAsync(
        () -> {
          try {

            work.run();
          } catch (CancellationException _) {
            // Shutting down, or the segment is on its way out.
          } catch (RuntimeException | OutOfMemoryError e) {
            report(tenant, e);
          } finally {
            synchronized (this) {
              forget.run();
              consider(tenant);
            }
          }
        },
        thread);
  }

  private void report(TenantIndex tenant, Throwable failure) {
    failedLately.put(tenant, true);
    if (!closed) {
      LOG.warn(
          "Compaction of tenant {} will be tried again later: {}",
          tenant.name(),
          failure.getMessage(),
          failure instanceof GannetException ? null : failure);
    }
  }

  private static boolean isLarge(List<SegmentView> views) {
    return liveChunks(views) >= LARGE_MERGE_CHUNKS;
  }

  private static long liveChunks(List<SegmentView> views) {
    return views.stream().mapToLong(SegmentView::liveChunkCount).sum();
  }

  private static MergePolicy.Size size(SegmentView view) {
    int deleted = view.segment().table().chunkCount() - view.liveChunkCount();
    return new MergePolicy.Size(
        Math.max(view.liveChunkCount(), view.liveDocumentCount()),
        deleted + view.patchedDocumentCount(),
        view.liveDocumentCount() == 0);
  }

  /** Abandons the work under way; the next start takes it up again. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    tinyJobs.close();
    shortJobs.close();
    longJobs.close();
  }
}
