package dev.gannet.core.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.Limits;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A JSON object, kept as text because a search only copies it into the response. */
public record Metadata(String json) {
  public static final Metadata EMPTY = new Metadata("{}");

  public static Metadata of(JsonNode object) {
    if (!object.isObject()) {
      throw GannetException.invalid("metadata", "must be an object.");
    }
    // Written as bytes, half a surrogate pair is escaped instead of lost.
    String json = new String(Json.MAPPER.writeValueAsBytes(object), UTF_8);
    if (json.length() > Limits.METADATA_CHARS) {
      throw GannetException.invalid(
          "metadata", "must be at most " + Limits.METADATA_CHARS + " characters of JSON.");
    }
    return new Metadata(json);
  }

  public boolean isEmpty() {
    return equals(EMPTY);
  }

  public ObjectNode tree() {
    return (ObjectNode) Json.MAPPER.readTree(json);
  }

  /** Whether both hold the same values, in any order of keys. */
  public boolean sameAs(Metadata other) {
    return equals(other) || tree().equals(other.tree());
  }

  /** These fields, with the other's replacing those of the same name. */
  public Metadata overlaidWith(Metadata other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    return new Metadata(Json.MAPPER.writeValueAsString(tree().setAll(other.tree())));
  }
}
