package dev.gannet.ingest.temporal;

import dev.gannet.core.error.GannetException;
import dev.gannet.ingest.step.Attempts;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Runs an activity's work at a low priority, while its own thread tells Temporal that it is alive.
 */
final class Heartbeats {
  private Heartbeats() {}

  /** The work is given a checkpoint, which throws once Temporal has given the activity up. */
  static <T> T during(Function<Runnable, T> work) {
    ActivityExecutionContext activity = Activity.getExecutionContext();
    AtomicBoolean givenUp = new AtomicBoolean();
    Runnable checkpoint =
        () -> {
          if (givenUp.get()) {
            throw new CancellationException();
          }
        };
    try {
      return new Attempts(() -> activity.heartbeat(null))
          .once("An activity", Routing.LONGEST_STEP, () -> 0, () -> work.apply(checkpoint));
    } catch (GannetException e) {
      throw Cause.toFailure(e);
    } finally {
      givenUp.set(true);
    }
  }
}
