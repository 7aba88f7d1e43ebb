package dev.gannet.index.compaction;

import dev.gannet.index.segment.EdgeBudget;
import dev.gannet.index.segment.Segment;
import dev.gannet.index.snapshot.SegmentView;
import dev.gannet.index.snapshot.TenantIndex;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives segments their edge layout while memory lasts. Guarded by the {@link Compactor}'s lock. */
final class EdgeDerivations {
  private final EdgeBudget budget;
  private final Jobs jobs;
  private final Predicate<Segment> isBeingMerged;
  private final Set<String> running = new HashSet<>();

  EdgeDerivations(EdgeBudget budget, Jobs jobs, Predicate<Segment> isBeingMerged) {
    this.budget = budget;
    this.jobs = jobs;
    this.isBeingMerged = isBeingMerged;
  }

  /** Whether one is under way for these segments, or could start. */
  boolean arePending(List<SegmentView> views) {
    return views.stream()
        .map(SegmentView::segment)
        .anyMatch(segment -> running.contains(segment.name()) || segment.wantsEdges(budget));
  }

  /** Tells when the budget covers one of the segments still without edges; null if none is. */
  @Nullable BooleanSupplier whenAffordable(List<SegmentView> views) {
    OptionalLong least =
        views.stream()
            .map(SegmentView::segment)
            .filter(segment -> !running.contains(segment.name()))
            .mapToLong(segment -> segment.vectors().edgeBytes())
            .filter(bytes -> bytes > 0)
            .min();
    return least.isEmpty() ? null : () -> budget.covers(least.getAsLong());
  }

  void start(TenantIndex tenant, List<SegmentView> views) {
    for (SegmentView view : views) {
      Segment segment = view.segment();
      if (segment.wantsEdges(budget) && running.add(segment.name())) {
        segment.retain();
        var _ =
            jobs.start(
                tenant,
                Jobs.Length.LONG,
                () -> deriveAndRelease(segment),
                () -> running.remove(segment.name()));
      }
    }
  }

  private void deriveAndRelease(Segment segment) {
    try {
      segment.deriveEdges(
          budget,
          jobs.control(
              Jobs.Length.LONG, () -> isBeingMerged.test(segment) || segment.hasOneHolder()));
    } finally {
      segment.release();
    }
  }
}
