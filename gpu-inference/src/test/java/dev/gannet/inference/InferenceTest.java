package dev.gannet.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gannet.core.Progress;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Reranker;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.inference.device.Placement;
import dev.gannet.inference.onnx.OnnxBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class InferenceTest {
  private static final Inference INFERENCE = References.onCpu(InferenceSettings.Library.ONNX, true);

  @AfterAll
  static void close() {
    INFERENCE.close();
  }

  @Test
  void anOnnxExportGivesItsSourcesVectors() throws IOException {
    Embedder export = INFERENCE.embedder("Xenova/all-MiniLM-L6-v2", Progress.NONE);
    for (JsonNode row : References.of(References.EMBEDDER).subList(0, 4)) {
      assertThat(
              Embedder.cosine(
                  export.embedPassage("t", row.path("text").asString()).join(),
                  References.vector(row)))
          .isGreaterThan(0.99999);
    }
  }

  @Test
  void theTokenizerNeitherCutsNorMiscountsWideCharacters() {
    Tokenizer tokenizer = INFERENCE.embedder(References.EMBEDDER, Progress.NONE).tokenizer();
    assertThat(tokenizer.tokenLimit()).isEqualTo(254);
    assertThat(tokenizer.tokenStarts("word ".repeat(20_000))).hasSize(20_000).endsWith(99_995);
    assertThat(tokenizer.tokenStarts("🐦 bird")).containsExactly(0, 3);
  }

  @Test
  void aPassageAtTheLimitFitsBehindItsPrefix() {
    Embedder embedder = INFERENCE.embedder("intfloat/e5-small-v2", Progress.NONE);
    String full = "word ".repeat(embedder.tokenizer().tokenLimit());
    assertThat(embedder.embed("t", List.of(full), Embedder.Use.PASSAGE, false).join().tokens())
        .isEqualTo(512);
    assertThatThrownBy(
            () ->
                embedder
                    .embed("t", List.of("a", full + "more"), Embedder.Use.PASSAGE, false)
                    .join())
        .hasMessageContaining("`input[1]` is longer than the 508 tokens");
  }

  @Test
  void anAnswerAtTheEndOfALongPassageCountsAndAnyQueryFits() {
    Reranker reranker = INFERENCE.reranker(References.RERANKER, Progress.NONE);
    String filler = "The committee reviewed the schedule. ".repeat(200);
    List<String> passages = List.of(filler, filler + "Gannets catch fish by diving.", "");
    float[] logits = reranker.score("t", "how do gannets catch fish", passages, 4096).join();
    assertThat(logits[1]).isGreaterThan(logits[0] + 5).isGreaterThan(logits[2] + 5);
    for (float logit : reranker.score("t", "fish ".repeat(2000), passages, 600).join()) {
      assertThat(logit).isFinite();
    }
  }

  @Test
  void aRepeatedQueryIsCachedForItsTenantAlone() {
    try (Inference caching =
        new Inference(
            new InferenceSettings(
                References.hub(),
                InferenceSettings.Library.ONNX,
                Placement.Device.CPU,
                true,
                0,
                1 << 20,
                null,
                null))) {
      Embedder embedder = caching.embedder(References.location("tiny-embedder"), Progress.NONE);
      float[] first = embedder.embedQuery("a", "fish").join();
      assertThat(embedder.embedQuery("a", "fish").join()).isEqualTo(first);
      assertThat(caching.counts().inputs()).isEqualTo(1);
      assertThat(embedder.embedQuery("b", "fish").join()).isEqualTo(first);
      assertThat(caching.counts().inputs()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "config.json|xlm-roberta|gpt2|model_type is `gpt2`",
        "config.json|\"gelu\"|\"relu\"|hidden_act is `relu`",
        "config.json|\"hidden_size\": 32|\"hidden_size\": 64|has shape",
        "1_Pooling/config.json|cls|max|pooling is `max`",
        "modules.json|models.Pooling|models.Dense|module is `Dense`"
      })
  void anUnsupportedModelIsRefusedByName(
      String file, String from, String to, String reason, @TempDir Path folder) throws IOException {
    Path source = References.FOLDER.resolve("tiny-embedder");
    Path copy = folder.resolve("model");
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path path : paths.toList()) {
        Files.copy(path, copy.resolve(source.relativize(path)));
      }
    }
    Files.writeString(copy.resolve(file), Files.readString(copy.resolve(file)).replace(from, to));
    assertThatThrownBy(() -> INFERENCE.embedder(copy.toString(), Progress.NONE))
        .hasMessageContainingAll(copy.toString(), reason);
  }

  @Test
  void aModelOfTheOtherKindIsRefused() {
    assertThatThrownBy(
            () -> INFERENCE.embedder(References.location("tiny-reranker"), Progress.NONE))
        .hasMessageContaining("is a cross-encoder");
    assertThatThrownBy(
            () -> INFERENCE.reranker(References.location("tiny-embedder"), Progress.NONE))
        .hasMessageContaining("not a cross-encoder");
  }

  @Test
  void withoutAGpuAutoSaysWhyAndCudaFails() {
    Placement auto = Placement.choose(new OnnxBackend(), Placement.Device.AUTO, true, 0);
    assumeTrue(!auto.isGpu());
    assertThat(auto.explanation()).containsPattern("on the CPU in int8, because .*(NVIDIA|CUDA)");
    assertThatThrownBy(() -> Placement.choose(new OnnxBackend(), Placement.Device.CUDA, true, 0))
        .hasMessageContaining("`device` is cuda, but");
  }
}
