package dev.gannet.core.schedule;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import dev.gannet.core.ingestion.RunRequest;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A schedule as someone wrote it, the same in a file and over HTTP.
 *
 * @param paused null if it was left out
 */
public record ScheduleInput(Schedule schedule, @Nullable Boolean paused, @Nullable String note) {
  public static final int LONGEST_NOTE = 1000;
  private static final long LONGEST_SECONDS = Duration.ofDays(366).toSeconds();
  private static final long SHORTEST_CATCHUP_SECONDS = 10;
  private static final long USUAL_CATCHUP_SECONDS = 3600;
  private static final List<String> FIELDS =
      List.of(
          "workflow",
          "cron",
          "interval_seconds",
          "timezone",
          "overlap",
          "catchup_window_seconds",
          "jitter_seconds",
          "pause_on_failure",
          "source",
          "paused",
          "note");
  private static final List<String> SOURCE_FIELDS =
      List.of("tenant", "connection_id", "source_scope_id", "mode");

  /**
   * A null counts as left out.
   *
   * @param idField {@code id} in a file, {@code schedule_id} over HTTP
   * @param tenants turns the tenant that it names, if any, into the one that it is for
   */
  public static ScheduleInput read(
      JsonNode json, String idField, Function<@Nullable String, String> tenants) {
    return JsonInput.read(
        Json.MAPPER.writeValueAsBytes(json), in -> new Reader(in, idField).finish(tenants));
  }

  private static final class Reader {
    private final JsonInput in;
    private final String idField;
    private String id = "";
    private @Nullable String cron;
    private @Nullable Long interval;
    private String timezone = "UTC";
    private Schedule.Overlap overlap = Schedule.Overlap.SKIP;
    private long catchup = USUAL_CATCHUP_SECONDS;
    private @Nullable Long jitter;
    private boolean pauseOnFailure;
    private @Nullable String tenant;
    private @Nullable String connection;
    private @Nullable String scope;
    private RunRequest.Mode mode = RunRequest.Mode.INCREMENTAL;
    private @Nullable Boolean paused;
    private @Nullable String note;

    Reader(JsonInput in, String idField) {
      this.in = in;
      this.idField = idField;
      in.object(Stream.concat(Stream.of(idField), FIELDS.stream()).toList(), this::field);
    }

    private void field(String name) {
      if (in.isNull()) {
        return;
      }
      switch (name) {
        case "workflow" -> {
          if (!in.string().equals(Schedule.WORKFLOW)) {
            throw in.invalid("must be `" + Schedule.WORKFLOW + "`.");
          }
        }
        case "cron" -> cron = Cron.checked(in.string(LONGEST_NOTE));
        case "interval_seconds" -> interval = in.longInteger(1, LONGEST_SECONDS);
        case "timezone" -> timezone = zone();
        case "overlap" -> overlap = in.choice(Schedule.Overlap.class);
        case "catchup_window_seconds" ->
            catchup = in.longInteger(SHORTEST_CATCHUP_SECONDS, LONGEST_SECONDS);
        case "jitter_seconds" -> jitter = in.longInteger(0, LONGEST_SECONDS);
        case "pause_on_failure" -> pauseOnFailure = in.bool();
        case "paused" -> paused = in.bool();
        case "note" -> note = in.string(LONGEST_NOTE);
        case "source" -> in.object(SOURCE_FIELDS, this::field);
        case "tenant" -> tenant = in.identifier();
        case "connection_id" -> connection = in.identifier();
        case "source_scope_id" -> scope = in.identifier();
        case "mode" -> mode = in.choice(RunRequest.Mode.class);
        default -> id = in.identifier();
      }
    }

    /** Java also knows some names that the time zone database has dropped. */
    private String zone() {
      String name = in.string();
      if (!ZoneId.getAvailableZoneIds().contains(name) || name.startsWith("SystemV/")) {
        throw in.invalid(
            "must be a name such as Europe/Paris."
                + Spelling.suggestion(name, ZoneId.getAvailableZoneIds()));
      }
      return name;
    }

    ScheduleInput finish(Function<@Nullable String, String> tenants) {
      if (!Schedule.isId(id)) {
        throw GannetException.invalid(
            idField,
            "must be 1 to 128 letters, digits, `_`, `.` or `-`, starting with a letter or digit.");
      }
      if (cron == null && interval == null) {
        throw GannetException.invalid("cron", "or `interval_seconds` is required.");
      }
      if (connection == null) {
        throw GannetException.invalid("source.connection_id", "is required.");
      }
      RunRequest request = RunRequest.of(connection, scope, null, mode);
      Schedule.Source source =
          new Schedule.Source(tenants.apply(tenant), request.connection(), scope, mode);
      return new ScheduleInput(
          new Schedule(
              id, cron, interval, timezone, overlap, catchup, jitter, pauseOnFailure, source),
          paused,
          note);
    }
  }
}
