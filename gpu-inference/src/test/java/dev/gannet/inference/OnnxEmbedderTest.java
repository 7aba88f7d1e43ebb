package dev.gannet.inference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.Progress;
import dev.gannet.core.json.Json;
import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.inference.hub.HubSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OnnxEmbedderTest {
  private static OnnxEmbedder embedder;

  @BeforeAll
  static void load() {
    Path cache =
        Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache"));
    embedder =
        OnnxEmbedder.load(
            "sentence-transformers/all-MiniLM-L6-v2",
            HubSettings.from(System.getenv(), cache),
            Progress.NONE);
  }

  @AfterAll
  static void close() {
    embedder.close();
  }

  /** The references are from the model's float32 ONNX export, run in Python with mean pooling. */
  @Test
  void vectorsMatchFullPrecision() throws IOException {
    List<String> references =
        Files.readAllLines(Path.of("src/test/resources/reference-vectors.jsonl"));
    assertThat(references).isNotEmpty();
    for (String line : references) {
      JsonNode reference = Json.MAPPER.readTree(line);
      Recipe unit = new Recipe(null, 384, Metric.COSINE, 0, 0);
      float[] expected =
          unit.prepare(Json.MAPPER.convertValue(reference.path("thousandths"), float[].class));
      float[] actual = unit.prepare(embedder.embedQuery(reference.path("text").asString()).join());
      assertThat(IntStream.range(0, 384).mapToDouble(i -> expected[i] * actual[i]).sum())
          .isGreaterThan(0.99);
    }
  }

  @Test
  void aVectorIsTheSameAloneAndAmongOthers() {
    float[] alone = embedder.embedQuery("a short text").join();
    List<CompletableFuture<float[]>> crowd =
        IntStream.range(0, 32)
            .mapToObj(
                i -> embedder.embedPassage(i == 16 ? "a short text" : "other words ".repeat(i + 1)))
            .toList();
    assertThat(crowd.get(16).join()).isEqualTo(alone);
  }

  @Test
  void theTokenizerNeitherCutsNorMiscountsWideCharacters() {
    assertThat(embedder.tokenizer().tokenLimit()).isEqualTo(254);
    assertThat(embedder.tokenizer().tokenStarts("word ".repeat(20_000)))
        .hasSize(20_000)
        .endsWith(99_995);
    assertThat(embedder.tokenizer().tokenStarts("🐦 bird")).containsExactly(0, 3);
  }
}
