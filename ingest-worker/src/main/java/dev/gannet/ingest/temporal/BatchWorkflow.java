package dev.gannet.ingest.temporal;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Takes one batch through its stages. */
@WorkflowInterface
public interface BatchWorkflow {
  /**
   * How it ended.
   *
   * @param halted whether its run is paused or over, so that it is unfinished
   * @param loss why all of it went to the dead letters, if it did
   */
  record Outcome(boolean halted, @Nullable Cause loss) {}

  @WorkflowMethod(name = "gannet.ingestion_batch")
  Outcome run(BatchInput input);
}
