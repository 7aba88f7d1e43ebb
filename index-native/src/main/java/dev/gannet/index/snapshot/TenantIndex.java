package dev.gannet.index.snapshot;

import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.index.Inventory;
import dev.gannet.core.tenant.Side;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.index.segment.SegmentStore;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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
  private final Side side;
  private final SegmentCatalog catalog;
  private final SegmentStore store;

  private final Executor loaders;
  private final Consumer<TenantIndex> afterRefresh;
  private final SearchResources shared;
  private volatile Snapshot current;

  /** The tenant's other side, once a reindex has needed it. */
  private volatile @Nullable TenantIndex standby;

  private volatile boolean closed;
  private volatile long changedAt = System.nanoTime();
  private CompletableFuture<Boolean> latestRefresh = CompletableFuture.completedFuture(true);
  private boolean latestRefreshStarted = true;

  public TenantIndex(
      String tenant,
      Side side,
      SegmentCatalog catalog,
      SegmentStore store,
      SearchResources shared,
      Executor loaders,
      Consumer<TenantIndex> afterRefresh) {
    this.tenant = tenant;
    this.side = side;
    this.shared = shared;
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

  public synchronized TenantIndex standby() {
    if (standby == null) {
      standby =
          new TenantIndex(tenant, Side.STANDBY, catalog, store, shared, loaders, afterRefresh);
    }
    return standby;
  }

  /** What a node that had never loaded the tenant would find. Blocks. */
  public Inventory readAfresh() {
    return new SnapshotInventory(advance(Snapshot.empty(tenant, shared)));
  }

  /** What searches would find now. Blocks. */
  public Inventory read() {
    Futures.await(refresh());
    return new SnapshotInventory(leaseCurrent());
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
    // Kept warm for the switch, and let go after it.
    if (next.head().standby() != null || previous.head().standby() != null) {
      var _ = standby().refresh();
    }
    return true;
  }

  private Snapshot advance(Snapshot from) {
    Manifest manifest = manifestFor(from);
    TenantIndex other = standby;
    if (other != null && !isOf(from, manifest)) {
      try (Snapshot warm = other.leaseCurrent()) {
        if (isOf(warm, manifest)) {
          return advance(warm, manifestFor(warm));
        }
      }
    }
    return advance(from, manifest);
  }

  private static boolean isOf(Snapshot snapshot, Manifest manifest) {
    return Objects.equals(snapshot.head().generation(), manifest.head().generation());
  }

  private Manifest manifestFor(Snapshot from) {
    return catalog.manifest(tenant, side, from.head().version(), from.segmentNames());
  }

  private Snapshot advance(Snapshot from, Manifest first) {
    Manifest manifest = first;
    while (true) {
      try {
        return from.advanceTo(manifest, store);
      } catch (GannetException e) {
        // Another node may have merged a segment and removed its file since the manifest was read.
        Manifest again = manifestFor(from);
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
    if (standby != null) {
      standby.close();
    }
  }
}
