package dev.gannet.index.compaction;

import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.segment.Segment;
import dev.gannet.index.segment.SegmentStore;
import dev.gannet.index.snapshot.SegmentView;
import dev.gannet.index.snapshot.Snapshot;
import dev.gannet.index.snapshot.TenantIndex;
import dev.gannet.index.vector.VectorWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The merges under way. Only {@link #includes} may be called without the {@link Compactor}'s lock.
 *
 * <p>A merge copies the live documents of one snapshot, and records that snapshot's version. Later
 * log entries still apply to the result, so it holds up no write and cannot undo a revocation.
 */
final class Merges {
  private static final int LONG_MERGE_CHUNKS = VectorWriter.SMALLEST_GRAPH_WITH_SIGNS;
  private static final int SHORT_MERGE_CHUNKS = 2000;

  /** Between looks at segments that another process is merging. */
  private static final Duration WHILE_CLAIMED = Duration.ofMillis(250);

  private record Running(TenantIndex tenant, Jobs.Length length, List<String> inputs) {}

  private final SegmentCatalog catalog;
  private final SegmentStore store;
  private final Jobs jobs;

  private final Map<Running, CompletableFuture<?>> ends = new HashMap<>();

  private final Set<String> inputs = ConcurrentHashMap.newKeySet();

  Merges(SegmentCatalog catalog, SegmentStore store, Jobs jobs) {
    this.catalog = catalog;
    this.store = store;
    this.jobs = jobs;
  }

  boolean includes(Segment segment) {
    return inputs.contains(segment.name());
  }

  List<CompletableFuture<?>> of(TenantIndex tenant) {
    return running(tenant).<CompletableFuture<?>>map(ends::get).toList();
  }

  boolean isRunning(TenantIndex tenant) {
    return running(tenant).findAny().isPresent();
  }

  boolean isRunningLong(TenantIndex tenant) {
    return running(tenant).anyMatch(merge -> merge.length() == Jobs.Length.LONG);
  }

  /** A tenant has one long merge at a time: the next is then wider, and skips tiers. */
  boolean hasRoomFor(TenantIndex tenant, List<SegmentView> views) {
    return length(views) != Jobs.Length.LONG || !isRunningLong(tenant);
  }

  /** The caller has a lease on the snapshot, and the merge takes another. */
  CompletableFuture<?> start(TenantIndex tenant, Snapshot snapshot, List<SegmentView> views) {
    Jobs.Length length = length(views);
    Running merge = new Running(tenant, length, Merge.names(views));
    var _ = snapshot.tryLease();
    Runnable work =
        () -> {
          boolean merged;
          try (snapshot) {
            BuildControl control = jobs.control(length, () -> false);
            control.checkpoint();
            merged =
                views.isEmpty()
                    || catalog.ifUnclaimed(
                        merge.inputs(),
                        () -> new Merge(snapshot.head(), views).run(catalog, store, control));
          }
          if (!merged) {
            Futures.pause(WHILE_CLAIMED);
          }
          Futures.await(tenant.refresh());
          if (merged) {
            store.collectGarbage();
          }
        };
    Runnable forget =
        () -> {
          ends.remove(merge);
          merge.inputs().forEach(inputs::remove);
        };
    CompletableFuture<?> end = jobs.start(tenant, length, work, forget);
    ends.put(merge, end);
    inputs.addAll(merge.inputs());
    return end;
  }

  private Stream<Running> running(TenantIndex tenant) {
    return ends.keySet().stream().filter(merge -> merge.tenant().equals(tenant));
  }

  private static Jobs.Length length(List<SegmentView> views) {
    long chunks = views.stream().mapToLong(SegmentView::liveChunkCount).sum();
    return chunks >= LONG_MERGE_CHUNKS
        ? Jobs.Length.LONG
        : chunks >= SHORT_MERGE_CHUNKS ? Jobs.Length.SHORT : Jobs.Length.TINY;
  }
}
