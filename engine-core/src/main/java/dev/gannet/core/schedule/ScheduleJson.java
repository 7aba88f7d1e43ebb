package dev.gannet.core.schedule;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.json.Json;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes schedules, the same over HTTP and for {@code --json}, and applies a partial update. */
public final class ScheduleJson {
  public static final String ID = "schedule_id";

  private ScheduleJson() {}

  public static byte[] write(Scheduler.Description description) {
    return Json.MAPPER.writeValueAsBytes(tree(description));
  }

  public static byte[] write(List<Scheduler.Description> descriptions) {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.putArray("schedules").addAll(descriptions.stream().map(ScheduleJson::tree).toList());
    return Json.MAPPER.writeValueAsBytes(json);
  }

  private static ObjectNode tree(Scheduler.Description description) {
    ScheduleState state = description.state();
    ObjectNode json =
        fields(state.schedule())
            .put("paused", state.paused())
            .put("note", state.note().isEmpty() ? null : state.note())
            .put("owner", state.ownedByFile() ? "config" : "api")
            .put("total_runs", description.totalRuns())
            .put("overlap_skips", description.overlapSkips());
    ArrayNode next = json.putArray("next_run_times");
    description.nextRuns().forEach(time -> next.add(time.toString()));
    ArrayNode recent = json.putArray("recent_actions");
    for (Scheduler.Action action : description.recentActions()) {
      recent
          .addObject()
          .put("scheduled_at", action.scheduledAt().toString())
          .put("started_at", action.startedAt().toString())
          .put("workflow_id", action.workflow());
    }
    return json;
  }

  private static ObjectNode fields(Schedule schedule) {
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put(ID, schedule.id())
            .put("workflow", Schedule.WORKFLOW)
            .put("cron", schedule.cron())
            .put("interval_seconds", schedule.intervalSeconds())
            .put("timezone", schedule.timezone())
            .put("overlap", schedule.overlap().name().toLowerCase(Locale.ROOT))
            .put("catchup_window_seconds", schedule.catchupWindowSeconds())
            .put("jitter_seconds", schedule.jitterSeconds())
            .put("pause_on_failure", schedule.pauseOnFailure());
    json.putObject("source")
        .put("tenant", schedule.source().tenant())
        .put("connection_id", schedule.source().connection())
        .put("source_scope_id", schedule.source().scope())
        .put("mode", schedule.source().mode().name().toLowerCase(Locale.ROOT));
    return json;
  }

  /** The schedule with the patch's fields in place of its own, also within {@code source}. */
  static ScheduleInput patched(Schedule schedule, JsonNode patch) {
    if (!(patch instanceof ObjectNode changes)) {
      throw GannetException.invalid("body", "must be a JSON object.");
    }
    ObjectNode own = fields(schedule);
    ObjectNode merged = own.deepCopy().setAll(changes);
    if (changes.get("source") instanceof ObjectNode source) {
      merged.set("source", own.withObjectProperty("source").deepCopy().setAll(source));
    }
    for (String fixed : List.of("/" + ID, "/workflow", "/source/tenant")) {
      if (!patch.at(fixed).isMissingNode() && !patch.at(fixed).equals(own.at(fixed))) {
        throw GannetException.invalid(
            fixed.substring(1).replace('/', '.'), "cannot change; create another schedule.");
      }
    }
    return ScheduleInput.read(merged, ID, _ -> schedule.source().tenant());
  }
}
