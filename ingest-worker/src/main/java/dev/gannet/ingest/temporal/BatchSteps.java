package dev.gannet.ingest.temporal;

import dev.gannet.core.ingestion.Run;
import dev.gannet.ingest.step.Batch;
import dev.gannet.ingest.step.BatchStore;
import dev.gannet.ingest.step.Stage;
import dev.gannet.ingest.step.Steps;

/** Offers the stages of a batch as activities, which hand it on through the object store. */
final class BatchSteps implements BatchActivities {
  private static final Standing HALTED = new Standing(null, 0, false);

  private final Steps steps;
  private final BatchStore store;

  BatchSteps(Steps steps, BatchStore store) {
    this.steps = steps;
    this.store = store;
  }

  @Override
  public Standing fetch(String run, int batch) {
    return advance(run, batch, Stage.FETCH);
  }

  @Override
  public Standing parse(String run, int batch) {
    return advance(run, batch, Stage.PARSE);
  }

  @Override
  public Standing embed(String run, int batch) {
    return advance(run, batch, Stage.EMBED);
  }

  @Override
  public Standing publish(String run, int batch) {
    return advance(run, batch, Stage.PUBLISH);
  }

  private Standing advance(String id, int number, Stage stage) {
    return Heartbeats.during(
        checkpoint ->
            steps.unlessHalted(id, run -> advance(run, number, stage, checkpoint)).orElse(HALTED));
  }

  /**
   * Does the stage only if the stored batch needs it next, and otherwise says what it does need.
   */
  private Standing advance(Run run, int number, Stage stage, Runnable checkpoint) {
    if (steps.isComplete(run, number)) {
      return done(run, number, false);
    }
    Batch batch = store.read(run.id(), number).orElse(null);
    if (batch == null) {
      return stage == Stage.FETCH
          ? steps
              .fetch(run, number, checkpoint)
              .map(fetched -> keep(run, number, fetched))
              .orElseGet(() -> done(run, number, false))
          : new Standing(Stage.FETCH, 0, false);
    }
    Stage due = steps.next(run, batch);
    if (due != stage) {
      return new Standing(due, batch.passages(), false);
    }
    return stage == Stage.PUBLISH
        ? done(run, number, steps.publish(run, number, batch))
        : keep(run, number, steps.process(run, stage, batch, checkpoint));
  }

  private Standing keep(Run run, int number, Batch batch) {
    store.write(run.id(), number, batch);
    return new Standing(steps.next(run, batch), batch.passages(), false);
  }

  private Standing done(Run run, int number, boolean hasFailures) {
    store.delete(run.id(), number);
    return new Standing(Stage.DONE, 0, hasFailures);
  }
}
