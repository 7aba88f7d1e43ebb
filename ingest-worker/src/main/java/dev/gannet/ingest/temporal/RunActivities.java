package dev.gannet.ingest.temporal;

import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps of a run as a whole. Each may be delivered more than once. */
@ActivityInterface(namePrefix = "gannet.")
public interface RunActivities {
  /** What a signal asks for. The priority counts only for {@code PRIORITIZE}. */
  record Command(Verb verb, int priority) {
    /** Each does what the API call of its name does. */
    public enum Verb {
      PAUSE,
      RESUME,
      APPROVE,
      CANCEL,
      PRIORITIZE
    }
  }

  RunState observe(String run, List<Command> commands);

  RunState discover(String run);

  RunState conclude(String run);

  void fail(String run, Cause cause);

  /** Raises the alert for a batch's failures. With a cause, it first fails all of its documents. */
  void deadLetter(String run, int batch, @Nullable Cause cause);

  void tidy(String run);

  void cleanUp();
}
