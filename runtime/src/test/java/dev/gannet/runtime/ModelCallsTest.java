package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code /v1/embeddings} and {@code /v1/rerank}. */
class ModelCallsTest {
  private final Node node = TestCluster.shared().node();
  private final Client admin = node.textTenant();

  @Test
  void aVectorFromTheCallSearchesAsItsTextDoes() {
    admin.put(
        List.of(record("sea", "Gannets dive for fish."), record("bank", "Interest rates rose.")));
    JsonNode answer =
        admin
            .reader("r")
            .call(
                "POST",
                "/v1/embeddings",
                "{'model':'default','input':['money','sea birds'],'input_type':'query'}")
            .ok();
    assertThat(answer.at("/usage/total_tokens").asInt()).isEqualTo(7);
    assertThat(answer.at("/data/1/index").asInt()).isEqualTo(1);
    JsonNode packed =
        admin
            .call("POST", "/v1/embeddings", "{'input':'sea birds','encoding_format':'base64'}")
            .ok();
    for (JsonNode vector :
        List.of(answer.at("/data/1/embedding"), packed.at("/data/0/embedding"))) {
      assertThat(admin.ranking(Map.of("vector", vector)))
          .isEqualTo(admin.ranking("{'query':'sea birds','mode':'vector'}"));
    }
  }

  @Test
  void aTextPastTheLimitIsCutOnlyOnRequest() {
    String text = "word ".repeat(300);
    assertThat(
            admin
                .call("POST", "/v1/embeddings", Map.of("input", text))
                .error(400, "INVALID_REQUEST"))
        .contains("254 tokens");
    assertThat(
            admin
                .call("POST", "/v1/embeddings", Map.of("input", text, "truncate", true))
                .ok()
                .at("/usage/prompt_tokens")
                .asInt())
        .isEqualTo(256);
  }

  @Test
  void theDefaultModelOfATenantThatBringsVectorsIsNotTheServers() {
    assertThat(
            node.vectorTenant(384)
                .call("POST", "/v1/embeddings", "{'input':'a'}")
                .error(409, "MODEL_MISMATCH"))
        .contains("its callers' vectors");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/rerank", "/v2/rerank"})
  void documentsComeBackBestFirstWithTheirPlaces(String path) {
    JsonNode results =
        admin
            .call(
                "POST",
                path,
                "{'query':'capital of France','top_n':2,'return_documents':true,'documents':['Cats"
                    + " purr.',{'text':'Paris is the capital of France.','id':7},'France has"
                    + " mountains.']}")
            .ok()
            .path("results");
    assertThat(Client.strings(results, "index")).containsExactly("1", "2");
    assertThat(results.at("/0/document/id").asInt()).isEqualTo(7);
    assertThat(results.at("/0/relevance_score").asDouble()).isBetween(0.99, 1.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "embeddings|{}|`input` is required",
        "embeddings|{'input':['a','']}|`input[1]` must not be empty",
        "embeddings|{'input':[[1,2]]}|token ids",
        "embeddings|{'input':'a','model':'other'}|all-MiniLM-L6-v2",
        "embeddings|{'input':'a','dimensions':3}|must be 384",
        "rerank|{'query':' ','documents':['a']}|`query` is required",
        "rerank|{'query':'a','documents':[]}|`documents` is required",
        "rerank|{'query':'a','documents':['a',{'body':'b'}]}|`documents[1]` must be",
        "rerank|{'query':'a','documents':['a'],'model':'other'}|ms-marco"
      })
  void badInputIsNamed(String call, String body, String message) {
    assertThat(admin.call("POST", "/v1/" + call, body).error(400, "INVALID_REQUEST"))
        .contains(message);
  }

  /** The first call is minutes of work, and its tenant is refused for as long as that waits. */
  @Test
  @org.junit.jupiter.api.Timeout(60)
  void aCallIsDroppedWhenItsClientLeaves() throws IOException {
    String body =
        Json.MAPPER.writeValueAsString(
            Map.of(
                "query",
                "q".repeat(2000).replace("q", "q "),
                "documents",
                Collections.nCopies(2000, "a ".repeat(900))));
    IntSupplier probe =
        () -> admin.call("POST", "/v1/rerank", "{'query':'a','documents':['b']}").status();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), node.port)) {
      socket
          .getOutputStream()
          .write(
              ("POST /v1/rerank HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer "
                      + admin.token()
                      + "\r\nContent-Length: "
                      + body.length()
                      + "\r\n\r\n"
                      + body)
                  .getBytes(UTF_8));
      while (probe.getAsInt() == 200) {
        Futures.pause(Duration.ofMillis(50));
      }
      assertThat(
              node.textTenant()
                  .call("POST", "/v1/rerank", "{'query':'a','documents':['b']}")
                  .status())
          .isEqualTo(200);
    }
    int status;
    while ((status = probe.getAsInt()) == 503) {
      Futures.pause(Duration.ofMillis(50));
    }
    assertThat(status).isEqualTo(200);
  }
}
