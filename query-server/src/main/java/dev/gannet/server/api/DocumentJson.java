package dev.gannet.server.api;

import dev.gannet.core.Limits;
import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.write.RecordJson;
import dev.gannet.core.write.Write;
import dev.gannet.core.write.WriteResult;
import dev.gannet.server.http.Reply;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** The JSON of the document calls. */
final class DocumentJson {
  private DocumentJson() {}

  /** The body of {@code POST /v1/documents}. */
  static final class Batch {
    private @Nullable List<Write> writes;
    private @Nullable String tenant;

    Batch(JsonInput in) {
      in.object(
          List.of("documents", "tenant"),
          name -> {
            if (name.equals("tenant")) {
              tenant = in.isNull() ? null : in.string();
            } else {
              writes = in.array(Limits.RECORDS_PER_CALL, () -> RecordJson.read(in));
            }
          });
    }

    List<Write> writes() {
      if (writes == null) {
        throw GannetException.invalid("documents", "is required.");
      }
      return writes;
    }

    @Nullable String tenant() {
      return tenant;
    }
  }

  /** The body of {@code PATCH /v1/documents/{id}}. */
  static final class Patch {
    private @Nullable Acl acl;
    private @Nullable Metadata metadata;
    private @Nullable Long sourceVersion;

    Patch(JsonInput in) {
      in.object(
          List.of("acl", "metadata", "source_version"),
          name -> {
            switch (name) {
              case "acl" -> acl = RecordJson.acl(in);
              case "metadata" -> metadata = Metadata.of(in.tree());
              default -> sourceVersion = in.longInteger(0, Long.MAX_VALUE);
            }
          });
    }

    Write of(String id) {
      if (acl == null && metadata == null) {
        throw GannetException.invalid("acl", "or `metadata` is required.");
      }
      return new Write.Patch(id, acl, metadata, sourceVersion);
    }
  }

  static void writeResult(JsonGenerator out, WriteResult result) {
    out.writeStringProperty("id", result.id());
    out.writeStringProperty("status", result.status().name().toLowerCase(Locale.ROOT));
    if (result.error() != null) {
      out.writeObjectPropertyStart("error");
      Reply.writeError(out, result.error());
      out.writeEndObject();
    }
  }

  static void writeSummary(JsonGenerator out, IndexSnapshot.Summary summary) {
    Attributes attributes = summary.attributes();
    out.writeStringProperty("id", summary.id());
    out.writeStringProperty("title", summary.title());
    out.writeStringProperty("url", attributes.url());
    out.writeStringProperty("source", attributes.source());
    out.writeStringProperty("updated_at", attributes.updatedAt().toString());
    out.writeNumberProperty("chunk_count", summary.chunks());
    out.writeName("metadata").writeRawValue(attributes.metadata().json());
    List<List<String>> clauses = attributes.acl().clauses();
    out.writeName("acl");
    if (clauses.size() == 1) {
      Json.writeStrings(out, clauses.getFirst());
    } else {
      out.writeStartArray();
      clauses.forEach(clause -> Json.writeStrings(out, clause));
      out.writeEndArray();
    }
  }
}
