package dev.gannet.ingest.temporal;

import dev.gannet.core.ingestion.Run;
import dev.gannet.core.schedule.Schedule;
import dev.gannet.core.schedule.ScheduleState;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.common.SearchAttributeKey;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.OffsetDateTime;

/**
 * The workflow code of a schedule's firing. It fails if the sync does, which may pause the
 * schedule.
 */
public final class Firing implements ScheduledIngestion {
  /** Ends the id of the sync that it starts. */
  static final String CHILD = ":sync";

  private static final SearchAttributeKey<OffsetDateTime> DUE_AT =
      SearchAttributeKey.forOffsetDateTime("TemporalScheduledStartTime");

  private final Activities steps =
      Workflow.newActivityStub(
          Activities.class,
          ActivityOptions.newBuilder()
              .setStartToCloseTimeout(Duration.ofSeconds(30))
              .setRetryOptions(
                  RetryOptions.newBuilder().setMaximumInterval(Duration.ofSeconds(30)).build())
              .build());

  @Override
  public Outcome run(ScheduleState.Kept kept) {
    Schedule schedule = kept.schedule();
    try {
      return report(schedule, fire(schedule), "");
    } catch (TemporalFailure e) {
      if (CancellationScope.current().isCancelRequested()) {
        return report(schedule, Outcome.CANCELLED, "");
      }
      report(schedule, Outcome.FAILED, Cause.of(e).message());
      throw e;
    }
  }

  private Outcome fire(Schedule schedule) {
    String child = Workflow.getInfo().getWorkflowId() + CHILD;
    OffsetDateTime dueAt = Workflow.getTypedSearchAttributes().get(DUE_AT);
    RunInput input =
        steps.prepareFiring(
            schedule,
            Workflow.randomUUID().toString(),
            child,
            dueAt == null ? null : dueAt.toInstant());
    if (input == null) {
      return Outcome.SKIPPED;
    }
    RunWorkflow.SourceSync sync =
        Workflow.newChildWorkflowStub(
            RunWorkflow.SourceSync.class,
            RunLoop.child(CHILD, Routing.priority(input.tenant(), input.priority())).toBuilder()
                .setTaskQueue(input.routing().queue(TaskQueue.DISCOVERY))
                .build());
    Promise<Run.Status> status = Async.function(sync::run, input);
    String childRun = Workflow.getWorkflowExecution(sync).get().getRunId();
    report(
        schedule,
        Outcome.STARTED,
        "child_workflow_id=" + child + " child_run_id=" + childRun + " task_id=" + input.run());
    return switch (status.get()) {
      case SUCCESS -> Outcome.COMPLETED;
      case PARTIAL -> Outcome.PARTIAL;
      case CANCELLED -> Outcome.CANCELLED;
      case FAILED, PENDING, RUNNING, PAUSED ->
          throw new IllegalStateException(
              "A failed sync throws, and an active one does not return");
    };
  }

  private Outcome report(Schedule schedule, Outcome outcome, String detail) {
    Workflow.newDetachedCancellationScope(() -> steps.reportFiring(schedule.id(), outcome, detail))
        .run();
    return outcome;
  }
}
