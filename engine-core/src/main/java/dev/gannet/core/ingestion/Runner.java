package dev.gannet.core.ingestion;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Port: decides when a run's steps happen. Every method blocks. */
public interface Runner {
  /** The id that the run's workflow will have, or null if this process runs it directly. */
  @Nullable String workflowId(String id, String tenant, RunRequest request);

  /** Returns once the run will go on by itself. */
  void launch(Run run);

  /** A hint that the run's status or priority changed. Never throws. */
  void wake(Run run);

  /** Why nothing works on this active run any more, if that is certain. Never throws. */
  Optional<String> whyStranded(Run run);

  /** Removes what ended runs and crashes left behind, now or soon. */
  void cleanUp();
}
