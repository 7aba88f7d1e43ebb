package dev.gannet.ingest.temporal;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.ingest.step.Stage;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.Priority;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;

/** The workflow code of a batch: each stage says which is next, and goes to that one's queue. */
public final class Stages implements BatchWorkflow {
  /** A stage is repeated only if the stored batch was lost, or the tenant's indexes changed. */
  private static final int MOST_STAGES = 16;

  @Override
  public Outcome run(BatchInput input) {
    Priority priority = Routing.priority(input.tenant(), input.priority());
    BatchActivities.Standing standing = new BatchActivities.Standing(Stage.FETCH, 0, false);
    Cause loss = null;
    try {
      for (int stages = 0; standing.next() != Stage.DONE && loss == null; stages++) {
        if (standing.next() == null) {
          return new Outcome(true, null);
        } else if (stages == MOST_STAGES) {
          loss = new Cause(ErrorCode.STORAGE_FAILED, "The object store keeps losing this batch.");
        } else {
          standing = advance(input, standing.next(), standing.passages(), priority);
        }
      }
    } catch (ActivityFailure e) {
      CancellationScope.throwCanceled();
      loss = Cause.of(e);
    }
    if (loss != null || standing.hasFailures()) {
      Workflow.newChildWorkflowStub(
              Workflows.DeadLetterWorkflow.class, RunLoop.child(":dead-letter", priority))
          .run(input, loss);
    }
    return new Outcome(false, loss);
  }

  private static BatchActivities.Standing advance(
      BatchInput input, Stage stage, int passages, Priority priority) {
    Routing routing = input.routing();
    return switch (stage) {
      case FETCH -> on(routing.step(TaskQueue.IO, priority)).fetch(input.run(), input.batch());
      case PARSE ->
          on(routing.step(TaskQueue.PARSE_OCR, priority)).parse(input.run(), input.batch());
      case EMBED -> on(routing.step(TaskQueue.EMBED, priority)).embed(input.run(), input.batch());
      case PUBLISH, DONE ->
          on(routing.publishing(passages, priority)).publish(input.run(), input.batch());
    };
  }

  private static BatchActivities on(ActivityOptions options) {
    return Workflow.newActivityStub(BatchActivities.class, options);
  }
}
