package dev.gannet.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.index.Inventory;
import dev.gannet.core.index.SearchIndex;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.Side;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.index.compaction.Compactor;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.segment.EdgeBudget;
import dev.gannet.index.segment.SegmentFiles;
import dev.gannet.index.segment.SegmentStore;
import dev.gannet.index.snapshot.SearchResources;
import dev.gannet.index.snapshot.Snapshot;
import dev.gannet.index.snapshot.TenantIndex;
import dev.gannet.index.text.PassageTerms;
import dev.gannet.index.vector.Kernels;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** The index port on immutable segments, searched in this process. A tenant loads on first use. */
public final class NativeIndex implements SearchIndex, AutoCloseable {
  private static final int LOADER_THREADS = 8;
  private static final Duration CLEAN_UP_EVERY = Duration.ofSeconds(30);
  private static final int TEND_EVERY_MILLIS = 500;

  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final int MOST_PAUSES = 100;

  private final SegmentCatalog catalog;
  private final ObjectStore objects;
  private final SegmentStore store;
  private final Compactor compactor;
  private final SearchResources shared = SearchResources.ofThisMachine();
  private final Map<String, TenantIndex> tenants = new ConcurrentHashMap<>();

  /** A tenant has one refresh waiting at most, which bounds the queue. */
  private final ExecutorService loaders =
      Pools.over("index-loads", LOADER_THREADS, new LinkedBlockingQueue<>());

  private final ScheduledExecutorService janitor =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("gannet-clean-up").factory());

  /**
   * {@code edgeBytes} is the memory that may go to the edge layout, which speeds up vector search.
   */
  public NativeIndex(SegmentCatalog catalog, ObjectStore objects, LongSupplier edgeBytes) {
    this.catalog = catalog;
    this.objects = objects;
    this.store = new SegmentStore(catalog, objects);
    this.compactor =
        new Compactor(catalog, store, new EdgeBudget(edgeBytes), shared.cores()::searchedLately);
    var _ =
        janitor.scheduleWithFixedDelay(
            compactor::tend, TEND_EVERY_MILLIS, TEND_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    var _ =
        janitor.scheduleWithFixedDelay(
            store::collectGarbage,
            CLEAN_UP_EVERY.toSeconds(),
            CLEAN_UP_EVERY.toSeconds(),
            TimeUnit.SECONDS);
  }

  /** The kernels that vector search runs on. */
  public static String kernels() {
    return Kernels.BEST.describe();
  }

  @Override
  public int analyzerVersion() {
    return PassageTerms.VERSION;
  }

  @Override
  public String stage(String tenant, Generation generation, List<IndexedDocument> documents) {

    Comparator<IndexedDocument> byId =
        Comparator.comparing(document -> document.id().getBytes(UTF_8), Arrays::compareUnsigned);
    return store.build(
        tenant,
        generation,
        documents.stream().sorted(byId).toList(),
        null,
        BuildControl.ONE_THREAD);
  }

  @Override
  public void discard(String staged) {
    store.discard(staged);
  }

  @Override
  public void changed(String tenant) {
    // A failure is reported to the next search, which repeats the refresh.
    var _ = tenant(tenant).refresh();
  }

  @Override
  public CompletableFuture<IndexSnapshot> lease(TenantHead head) {
    return tenant(head.tenant()).lease(head);
  }

  @Override
  public CompletableFuture<IndexSnapshot> leaseStandby(String tenant) {
    TenantIndex standby = tenant(tenant).standby();
    return standby.refresh().thenApply(_ -> standby.leaseCurrent());
  }

  @Override
  public Inventory settleStandby(String tenant) {
    TenantIndex standby = tenant(tenant).standby();
    compactor.settle(standby);
    return standby.read();
  }

  @Override
  public Inventory audit(String tenant) {
    new SegmentFiles(catalog, objects).evictLive(tenant);
    return tenant(tenant).readAfresh();
  }

  @Override
  public int removeOrphans(Duration age) {
    store.collectGarbage();
    return new SegmentFiles(catalog, objects).removeOrphans(Instant.now().minus(age));
  }

  /** How many segments each of the loaded tenants has. */
  public IntSummaryStatistics segmentCounts() {
    IntSummaryStatistics counts = new IntSummaryStatistics();
    for (TenantIndex tenant : tenants.values()) {
      try (Snapshot snapshot = tenant.leaseCurrent()) {
        counts.accept(snapshot.views().size());
      }
    }
    return counts;
  }

  /** The tenants that this process has loaded. */
  public Set<String> loadedTenants() {
    return Set.copyOf(tenants.keySet());
  }

  @Override
  public boolean isOptimizing(String tenant) {
    return compactor.isBusy(tenant(tenant));
  }

  /** Blocks until the tenant is loaded and the compactions that are due have finished. */
  public void settle(String tenant) {
    compactor.settle(tenant(tenant));
  }

  /** Blocks while all of the tenant's segments are merged into one. */
  public void compact(String tenant) {
    compactor.mergeAll(tenant(tenant));
  }

  /**
   * Every segment costs each search, so while there are searches a load goes at compaction's pace.
   */
  @Override
  public void awaitRoom(String tenant) {
    for (int pauses = 0;
        pauses < MOST_PAUSES
            && shared.cores().searchedLately()
            && compactor.isBehind(tenant(tenant));
        pauses++) {
      Futures.pause(PAUSE);
    }
  }

  private TenantIndex tenant(String name) {
    TenantIndex known = tenants.get(name);
    return known != null
        ? known
        : tenants.computeIfAbsent(
            name,
            _ ->
                new TenantIndex(
                    name, Side.ACTIVE, catalog, store, shared, loaders, compactor::consider));
  }

  @Override
  public void close() {
    janitor.close();
    compactor.close();
    loaders.close();
    store.collectGarbage();
    tenants.values().forEach(TenantIndex::close);
    store.close();
  }
}
