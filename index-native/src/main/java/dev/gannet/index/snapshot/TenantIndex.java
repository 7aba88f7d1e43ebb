package dev.gannet.index.snapshot;

import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.index.segment.SegmentStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Keeps one tenant's snapshot up with the catalog.
 *
 * <p>Refreshes run one at a time on the loader threads. A caller never relies on one that has
 * started, since that may have read the catalog too early; callers share the next. A search that
 * needs only a newer layout does not wait for it. The current snapshot has one lease of its own,
 * which is closed when the next replaces it.
 */
public final class TenantIndex {
  private static final long QUIET_NANOS = Duration.ofSeconds(2).toNanos();

  private final String tenant;
  private final SegmentCatalog catalog;
  private final SegmentStore store;

  private final Executor loaders;
  private final Consumer<TenantIndex> afterRefresh;
  private volatile Snapshot current;
  private volatile boolean closed;
  private volatile long changedAt = System.nanoTime();
  private CompletableFuture<Boolean> latestRefresh = CompletableFuture.completedFuture(true);
  private boolean latestRefreshStarted = true;

  public TenantIndex(
      String tenant,
      SegmentCatalog catalog,
      SegmentStore store,
      SearchResources shared,
      Executor loaders,
      Consumer<TenantIndex> afterRefresh) {
    this.tenant = tenant;
    this.catalog = catalog;
    this.store = store;

    this.loaders = loaders;
    this.afterRefresh = afterRefresh;
    this.current = Snapshot.empty(tenant, shared);
  }

  public CompletableFuture<IndexSnapshot> lease(TenantHead head) {
    TenantHead held = current.head();
    if (held.version() < head.version()) {
      return refresh().thenApply(_ -> leaseCurrent());
    }
    if (held.layout() < head.layout()) {
      var _ = refresh();
    }
    return CompletableFuture.completedFuture(leaseCurrent());
  }

  public String name() {
    return tenant;
  }

  /** Whether writes have paused. */
  public boolean isQuiet() {
    return System.nanoTime() - changedAt > QUIET_NANOS;
  }

  public Snapshot leaseCurrent() {
    while (!closed) {
      Snapshot snapshot = current;
      if (snapshot.tryLease()) {
        return snapshot;
      }
    }
    throw new GannetException(ErrorCode.OVERLOADED, "Gannet is shutting down.");
  }

  /** Completes once the snapshot reflects a read of the catalog made after this call. */
  public synchronized CompletableFuture<Boolean> refresh() {
    if (latestRefreshStarted) {
      latestRefreshStarted = false;
      latestRefresh = latestRefresh.handleAsync((_, _) -> load(), loaders);
    }
    return latestRefresh;
  }

  private boolean load() {
    synchronized (this) {
      latestRefreshStarted = true;
    }
    Snapshot previous = current;
    Snapshot next = advance(previous);
    if (next.head().version() != previous.head().version()) {
      changedAt = System.nanoTime();
    }
    current = next;
    previous.close();
    afterRefresh.accept(this);
    return true;
  }

  private Snapshot advance(Snapshot from) {
    Manifest manifest = catalog.manifest(tenant, from.head().version(), from.segmentNames());
    while (true) {
      try {
        return from.advanceTo(manifest, store);
      } catch (GannetException e) {
        // Another node may have merged a segment and removed its file since the manifest was read.
        Manifest again = catalog.manifest(tenant, from.head().version(), from.segmentNames());
        if (again.segments().containsAll(manifest.segments())) {
          throw e;
        }
        manifest = again;
      }
    }
  }

  /** To be called once the loader threads have stopped. */
  public void close() {
    closed = true;
    current.close();
  }
}
