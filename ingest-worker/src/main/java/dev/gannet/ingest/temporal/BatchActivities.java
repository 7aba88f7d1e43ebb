package dev.gannet.ingest.temporal;

import dev.gannet.ingest.step.Stage;
import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** The stages of a batch. Each finds what an earlier delivery finished, and does not repeat it. */
@ActivityInterface(namePrefix = "gannet.")
public interface BatchActivities {
  /**
   * Where a batch stands.
   *
   * @param next null if its run is paused or has ended
   */
  record Standing(@Nullable Stage next, int passages, boolean hasFailures) {}

  Standing fetch(String run, int batch);

  Standing parse(String run, int batch);

  Standing embed(String run, int batch);

  Standing publish(String run, int batch);
}
