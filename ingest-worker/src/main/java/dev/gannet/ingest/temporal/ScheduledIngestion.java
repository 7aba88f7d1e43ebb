package dev.gannet.ingest.temporal;

import dev.gannet.core.schedule.Schedule;
import dev.gannet.core.schedule.ScheduleState;
import io.temporal.activity.ActivityInterface;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One firing of a schedule, which runs the source's sync as a child. */
@WorkflowInterface
public interface ScheduledIngestion {
  String TYPE = "gannet.scheduled_source_ingestion";

  /** What became of a firing. One that starts has a second outcome when it ends. */
  enum Outcome {
    STARTED,
    COMPLETED,
    PARTIAL,
    SKIPPED,
    CANCELLED,
    FAILED
  }

  /** The steps of a firing. They run on the workflow's own task queue. */
  @ActivityInterface(namePrefix = "gannet.")
  interface Activities {
    /** Records the run, with this worker's settings. Null if another scan holds the scope. */
    @Nullable RunInput prepareFiring(
        Schedule schedule, String run, String workflow, @Nullable Instant dueAt);

    void reportFiring(String schedule, Outcome outcome, String detail);
  }

  @WorkflowMethod(name = TYPE)
  Outcome run(ScheduleState.Kept kept);
}
