package dev.gannet.ingest.temporal;

import dev.gannet.core.ingestion.Counts;
import dev.gannet.core.ingestion.Run;
import dev.gannet.ingest.step.StagePolicy;

/**
 * What a workflow needs to know of its run, which is also what its {@code progress} query shows.
 *
 * @param window how many batches may be under way
 */
public record RunState(
    Run.Status status,
    int priority,
    int window,
    int batches,
    boolean listingEnded,
    long listed,
    long done) {

  static final RunState DELETED =
      new RunState(Run.Status.CANCELLED, Run.USUAL_PRIORITY, 1, 0, true, 0, 0);

  static RunState pending(int priority) {
    return new RunState(Run.Status.PENDING, priority, 1, 0, false, 0, 0);
  }

  static RunState of(Run run, StagePolicy policy) {
    return new RunState(
        run.status(),
        run.priority(),
        policy.batchesFor(run),
        run.listing().batches(),
        run.listing().hasEnded(),
        run.counts().get(Counts.Of.LISTED),
        run.counts().done());
  }
}
