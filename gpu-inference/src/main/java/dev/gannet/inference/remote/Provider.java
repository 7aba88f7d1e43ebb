package dev.gannet.inference.remote;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.inference.batch.Batcher;
import dev.gannet.inference.batch.RetryInHalves;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One OpenAI-compatible {@code /embeddings} endpoint. Its key goes nowhere else. */
final class Provider {
  private static final int MOST_RESPONSE_BYTES = 64 << 20;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private final HttpClient http;
  private final RemoteSettings.Address address;
  private final String model;

  /** The provider did not answer with vectors, and did not say that the texts are at fault. */
  static final class Outage extends IOException {
    private static final long serialVersionUID = 1;

    /** The least wait that it asks for, or null if waiting will not help. */
    final @Nullable Duration retryAfter;

    /** The status that it answered with, or 0. */
    final int status;

    Outage(String reason, @Nullable Duration retryAfter) {
      this(reason, retryAfter, 0);
    }

    Outage(String reason, @Nullable Duration retryAfter, int status) {
      super(reason);
      this.status = status;
      this.retryAfter = retryAfter;
    }
  }

  Provider(HttpClient http, RemoteSettings.Address address, String model) {
    this.http = http;
    this.address = address;
    this.model = model;
  }

  /** Throws {@link RetryInHalves} if it refuses these texts. */
  float[][] embed(List<String> texts, Duration timeout) throws Outage {
    HttpResponse<byte[]> response = post(texts, timeout);
    int status = response.statusCode();
    if (status == 200) {
      return vectors(response.body(), texts.size());
    }
    String answer = address + " answered " + status;
    if (status == 400 || status == 413 || status == 422) {
      // Its message may quote the text, which is passed on only to that text's own sender.
      throw refusal(answer + detail(response.body()));
    }
    throw new Outage(
        answer,
        status == 408 || status == 429 || status >= 500 ? retryAfter(response) : null,
        status);
  }

  static RetryInHalves refusal(String answer) {
    return new RetryInHalves(
        GannetException.invalid("text", "was refused by the embedding provider: " + answer));
  }

  private HttpResponse<byte[]> post(List<String> texts, Duration timeout) throws Outage {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(address.base().toString().replaceFirst("/*(\\?|$)", "/embeddings$1")))
            .header("Content-Type", "application/json")
            .POST(
                HttpRequest.BodyPublishers.ofByteArray(
                    Json.MAPPER.writeValueAsBytes(
                        Map.of("model", model, "input", texts, "encoding_format", "float"))));
    if (address.key() != null) {
      request.header("Authorization", "Bearer " + address.key());
    }
    CompletableFuture<HttpResponse<byte[]>> exchange =
        http.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.limiting(
                HttpResponse.BodyHandlers.ofByteArray(), MOST_RESPONSE_BYTES));
    try {
      return exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new Outage(
          address
              + " is unreachable ("
              + GannetException.reason(requireNonNullElse(e.getCause(), e))
              + ")",
          Duration.ZERO);
    } catch (TimeoutException _) {
      throw new Outage(address + " did not answer in " + timeout.toSeconds() + " s", Duration.ZERO);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw Batcher.shuttingDown();
    } finally {
      exchange.cancel(true);
    }
  }

  private float[][] vectors(byte[] body, int count) throws Outage {
    float[][] vectors = new float[count][0];
    try {
      JsonNode data = Json.MAPPER.readTree(body).path("data");
      for (int i = 0; i < data.size(); i++) {
        vectors[data.path(i).path("index").asInt(i)] =
            JsonInput.read(
                Json.MAPPER.writeValueAsBytes(data.path(i).path("embedding")), JsonInput::vector);
      }
    } catch (JacksonException | GannetException | IndexOutOfBoundsException _) {
      vectors[0] = new float[0];
    }
    if (Stream.of(vectors)
        .anyMatch(vector -> vector.length == 0 || vector.length != vectors[0].length)) {
      throw new Outage(address + " did not answer with a vector for each text", Duration.ZERO);
    }
    return vectors;
  }

  private static String detail(byte[] body) {
    try {
      JsonNode error = Json.MAPPER.readTree(body).path("error");
      return ", "
          + Spelling.shorten(error.path("message").asString(error.asString("with no reason")));
    } catch (JacksonException _) {
      return ".";
    }
  }

  private static Duration retryAfter(HttpResponse<?> response) {
    Function<String, Optional<Double>> number =
        name ->
            response
                .headers()
                .firstValue(name)
                .filter(value -> value.matches("\\d{1,9}(\\.\\d+)?"))
                .map(Double::valueOf);
    double millis =
        number
            .apply("retry-after-ms")
            .or(() -> number.apply("Retry-After").map(seconds -> seconds * 1000))
            .orElse(0.0);
    return Duration.ofMillis(Math.min((long) millis, LONGEST_WAIT.toMillis()));
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
