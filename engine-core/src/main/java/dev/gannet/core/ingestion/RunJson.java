package dev.gannet.core.ingestion;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.json.Json;
import dev.gannet.core.write.WriteResult;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** Writes a run, the same over HTTP and for {@code --json}. */
public final class RunJson {
  /** How many failures come with a run; the rest are paged. */
  public static final int FIRST_FAILURES = 100;

  private RunJson() {}

  /** Leaves out all that describes documents, unless {@code showsDocuments}. */
  public static void write(JsonGenerator out, Run run, boolean showsDocuments) {
    RunRequest request = run.request();
    out.writeStringProperty("task_id", run.id());
    out.writeStringProperty("tenant", run.tenant());
    out.writeStringProperty("kind", request.kind().name().toLowerCase(Locale.ROOT));
    out.writeStringProperty("connection_id", request.isOnIndex() ? null : request.connection());
    out.writeStringProperty("source_scope_id", request.isOnIndex() ? null : request.scope());
    out.writeStringProperty("mode", request.mode().name().toLowerCase(Locale.ROOT));
    out.writeStringProperty("status", run.status().name());
    out.writeNumberProperty("priority", run.priority());
    out.writeBooleanProperty("awaits_approval", run.approval() == Run.Approval.AWAITED);
    out.writeStringProperty("workflow_id", run.workflow());
    out.writeStringProperty("created_at", run.createdAt().toString());
    out.writeStringProperty("finished_at", Objects.toString(run.finishedAt(), null));
    if (run.error() != null) {
      out.writeObjectPropertyStart("error");
      out.writeStringProperty("code", run.error().code().name());
      out.writeStringProperty(
          "message", showsDocuments ? run.error().getMessage() : "An admin can see the cause.");
      out.writeEndObject();
    }
    if (showsDocuments) {
      out.writeStringProperty("note", run.note());
      out.writeObjectPropertyStart("counts");
      Stream.of(Counts.Of.values())
          .forEach(what -> out.writeNumberProperty(what.key(), run.counts().get(what)));
      out.writeEndObject();
    }
  }

  public static void writeFailures(JsonGenerator out, List<WriteResult> failures) {
    Json.writeObjects(
        out,
        "failures",
        failures,
        failure -> {
          GannetException cause = requireNonNull(failure.error());
          out.writeStringProperty("id", failure.id());
          out.writeStringProperty("code", cause.code().name());
          out.writeStringProperty("message", cause.getMessage());
        });
  }
}
