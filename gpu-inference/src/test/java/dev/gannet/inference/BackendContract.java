package dev.gannet.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gannet.core.Progress;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Reranker;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What every back end must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BackendContract {
  private final Inference inference;
  private final boolean exact;

  BackendContract(InferenceSettings.Library library, boolean fast) {
    inference = References.onCpu(library, fast);
    exact = !fast;
  }

  @AfterAll
  void close() {
    inference.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        References.EMBEDDER,
        "intfloat/e5-small-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "tiny-embedder"
      })
  void vectorsHaveTheDirectionAndLengthOfTheAuthorsOwn(String model) throws IOException {
    Embedder embedder = inference.embedder(References.location(model), Progress.NONE);
    for (JsonNode row : References.of(model)) {
      String text = row.path("text").asString();
      float[] expected = References.vector(row);
      float[] actual =
          (row.path("use").asString().equals("QUERY")
                  ? embedder.embedQuery("t", text)
                  : embedder.embedPassage("t", text))
              .join();
      assertThat(Embedder.cosine(actual, expected)).as(text).isGreaterThan(exact ? 0.99999 : 0.99);
      assertThat(length(actual) / length(expected)).isCloseTo(1, within(exact ? 0.001 : 0.03));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {References.RERANKER, "tiny-reranker"})
  void logitsMatchTheAuthorsOwn(String model) throws IOException {
    Reranker reranker = inference.reranker(References.location(model), Progress.NONE);
    for (JsonNode row : References.of(model)) {
      assertThat(
              reranker.score(
                      "t", row.path("query").asString(), List.of(row.path("text").asString()), 4096)
                  .join()[0])
          .isCloseTo(row.path("logit").asFloat(), within(exact ? 0.001f : 0.25f));
    }
  }

  @Test
  void aResultIsTheSameAloneAndAmongOthers() {
    Embedder embedder = inference.embedder(References.EMBEDDER, Progress.NONE);
    Reranker reranker = inference.reranker(References.RERANKER, Progress.NONE);
    List<String> crowd =
        IntStream.range(0, 48).mapToObj(i -> "sea bird ".repeat(1 + i % 3 * 2) + i).toList();
    List<float[]> vectors = embedder.embed("t", crowd, Embedder.Use.QUERY, false).join().vectors();
    float[] logits = reranker.score("t", "bird", crowd, 100).join();
    for (int i = 0; i < crowd.size(); i++) {
      assertThat(embedder.embedQuery("t", crowd.get(i)).join()).isEqualTo(vectors.get(i));
      assertThat(reranker.score("t", "bird", crowd.subList(i, i + 1), 100).join())
          .containsExactly(logits[i]);
    }
  }

  private static double length(float[] vector) {
    return Math.sqrt(
        IntStream.range(0, vector.length).mapToDouble(i -> vector[i] * vector[i]).sum());
  }
}
