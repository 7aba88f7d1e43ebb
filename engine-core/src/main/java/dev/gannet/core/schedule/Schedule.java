package dev.gannet.core.schedule;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import dev.gannet.core.ingestion.RunRequest;
import org.jspecify.annotations.Nullable;

/** When and how a connector is synced. It has a cron expression, an interval or both. */
public record Schedule(
    String id,
    @Nullable String cron,
    @Nullable Long intervalSeconds,
    String timezone,
    Overlap overlap,
    long catchupWindowSeconds,
    @Nullable Long jitterSeconds,
    boolean pauseOnFailure,
    Source source) {
  public static final String WORKFLOW = "source_ingestion";

  /** What becomes of a firing while the last one still runs. A scope has one scan at a time. */
  public enum Overlap {
    SKIP,
    BUFFER_ONE,
    BUFFER_ALL
  }

  /** No scope means the one that a manual sync of the connector has. */
  public record Source(
      String tenant, String connection, @Nullable String scope, RunRequest.Mode mode) {
    public RunRequest request() {
      return RunRequest.of(connection, scope, null, mode);
    }
  }

  /** The one answer for a schedule that is absent and for another tenant's. */
  public static GannetException notFound(String id) {
    return new GannetException(
        ErrorCode.NOT_FOUND, "There is no schedule `" + Spelling.shorten(id) + "` for this token.");
  }

  static boolean isId(String text) {
    return text.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,127}");
  }
}
