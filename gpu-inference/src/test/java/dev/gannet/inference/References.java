package dev.gannet.inference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.json.Json;
import dev.gannet.inference.device.Placement;
import dev.gannet.inference.hub.HubSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What sentence-transformers computes, from {@code src/test/python/make_references.py}. */
final class References {
  static final Path FOLDER = Path.of("src/test/resources");
  static final String EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2";
  static final String RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2";

  private References() {}

  static List<JsonNode> of(String model) throws IOException {
    List<JsonNode> rows =
        Files.readAllLines(FOLDER.resolve("references.jsonl")).stream()
            .map(Json.MAPPER::readTree)
            .filter(row -> row.path("model").asString().equals(model))
            .toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  static String location(String model) {
    return model.startsWith("tiny") ? FOLDER.resolve(model).toString() : model;
  }

  static float[] vector(JsonNode row) {
    return Json.MAPPER.convertValue(row.path("vector"), float[].class);
  }

  static HubSettings hub() {
    return HubSettings.from(
        System.getenv(),
        Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache")));
  }

  static Inference onCpu(InferenceSettings.Library library, boolean fast) {
    return new Inference(
        new InferenceSettings(hub(), library, Placement.Device.CPU, fast, 0, 0, null, null));
  }
}
