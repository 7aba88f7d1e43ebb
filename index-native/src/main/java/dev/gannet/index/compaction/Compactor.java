package dev.gannet.index.compaction;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.index.segment.EdgeBudget;
import dev.gannet.index.segment.SegmentStore;
import dev.gannet.index.snapshot.SegmentView;
import dev.gannet.index.snapshot.Snapshot;
import dev.gannet.index.snapshot.TenantIndex;
import dev.gannet.index.vector.VectorWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * Decides when a tenant's segments are merged, and when they get their edge layout.
 *
 * <p>A tenant is planned when its snapshot changes and when one of its jobs ends. Only one that
 * waits for something else, such as a pause in its writes, is also looked at as time passes. This
 * object's lock guards its own state and that of {@link Merges} and {@link EdgeDerivations}.
 */
public final class Compactor implements AutoCloseable {
  private final BooleanSupplier searchedLately;
  private final Jobs jobs;
  private final Merges merges;
  private final EdgeDerivations edges;

  /** For each tenant with work left that no event would start: whether to plan it again now. */
  private final Map<TenantIndex, BooleanSupplier> waiting = new HashMap<>();

  public Compactor(
      SegmentCatalog catalog,
      SegmentStore store,
      EdgeBudget edgeBudget,
      BooleanSupplier searchedLately) {
    this.searchedLately = searchedLately;
    this.jobs = new Jobs(searchedLately, this::afterJob);
    this.merges = new Merges(catalog, store, jobs);
    this.edges = new EdgeDerivations(edgeBudget, jobs, merges::includes);
  }

  /** Starts the work that is due. Never blocks. */
  public void consider(TenantIndex tenant) {
    plan(tenant, tenant.isQuiet());
  }

  /** Considers the tenants that were waiting for time to pass or for memory. Never blocks. */
  public synchronized void tend() {
    waiting.keySet().stream()
        .filter(tenant -> requireNonNull(waiting.get(tenant)).getAsBoolean())
        .toList()
        .forEach(this::consider);
  }

  /** Blocks until the tenant's merges, and those that they lead to, have finished. */
  public void settle(TenantIndex tenant) {
    Futures.await(tenant.refresh());
    for (List<CompletableFuture<?>> running = startAll(tenant);
        !running.isEmpty();
        running = startAll(tenant)) {
      running.forEach(CompletableFuture::join);
    }
  }

  /** Blocks while the tenant's segments are merged into one. */
  public void mergeAll(TenantIndex tenant) {
    CompletableFuture<?> merge = null;
    while (merge == null) {
      settle(tenant);
      synchronized (this) {
        try (Snapshot snapshot = tenant.leaseCurrent()) {
          merge =
              merges.isRunning(tenant) ? null : merges.start(tenant, snapshot, snapshot.views());
        }
      }
    }
    merge.join();
  }

  /** Whether segments, or vectors that every search must scan, pile up while merges run. */
  public synchronized boolean isBehind(TenantIndex tenant) {
    try (Snapshot snapshot = tenant.leaseCurrent()) {
      long withoutGraph =
          snapshot.views().stream()
              .filter(view -> !view.segment().vectors().hasGraph())
              .mapToLong(SegmentView::liveChunkCount)
              .sum();
      return merges.isRunning(tenant)
          && (snapshot.views().size() > 2 * MergePolicy.FAN_IN
              || withoutGraph > VectorWriter.SMALLEST_GRAPH_WITH_SIGNS);
    }
  }

  /** Whether work is under way, or would start if writes paused. */
  public synchronized boolean isBusy(TenantIndex tenant) {
    try (Snapshot snapshot = tenant.leaseCurrent()) {
      return merges.isRunning(tenant)
          || !MergePolicy.choose(snapshot.views(), Compactor::size, true).isEmpty()
          || edges.arePending(snapshot.views());
    }
  }

  private synchronized List<CompletableFuture<?>> startAll(TenantIndex tenant) {
    plan(tenant, true);
    return merges.of(tenant);
  }

  private synchronized void afterJob(TenantIndex tenant, Runnable forget) {
    forget.run();
    consider(tenant);
  }

  private synchronized void plan(TenantIndex tenant, boolean quiet) {
    if (!jobs.accepts(tenant)) {
      waiting.put(tenant, () -> jobs.accepts(tenant));
      return;
    }
    try (Snapshot snapshot = tenant.leaseCurrent()) {
      List<SegmentView> ripe = startMerges(tenant, snapshot, quiet);
      if (!merges.isRunningLong(tenant)) {
        edges.start(tenant, ripe);
      }
      waiting.compute(tenant, (_, _) -> quiet ? edges.whenAffordable(ripe) : () -> true);
    }
  }

  /** Returns the segments that are neither being merged nor kept for a later merge. */
  private List<SegmentView> startMerges(TenantIndex tenant, Snapshot snapshot, boolean quiet) {
    while (true) {
      List<SegmentView> idle =
          snapshot.views().stream().filter(view -> !merges.includes(view.segment())).toList();
      List<SegmentView> ripe =
          quiet || searchedLately.getAsBoolean()
              ? idle
              : MergePolicy.undeferred(idle, Compactor::size);
      List<SegmentView> chosen =
          MergePolicy.choose(ripe, Compactor::size, quiet && !merges.isRunning(tenant));
      if (chosen.isEmpty() || !merges.hasRoomFor(tenant, chosen)) {
        return ripe;
      }
      var _ = merges.start(tenant, snapshot, chosen);
    }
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
      jobs.refuseMore();
    }
    jobs.close();
  }
}
