package dev.gannet.inference.remote;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * OpenAI's embeddings call on loopback, with the errors and limits of its API reference. A text's
 * vector is random, seeded by the text and the model.
 */
final class FakeProvider implements AutoCloseable {
  static final String KEY = "test-key";

  /** A text that it answers with a 500, as some servers do for one that is too long. */
  static final String POISON = "poison";

  /** Statuses to answer with before any success. A 429 asks for a wait of two seconds. */
  final Queue<Integer> faults = new ConcurrentLinkedQueue<>();

  final List<String> received = new CopyOnWriteArrayList<>();
  volatile int model = 1;

  private final HttpServer server;

  FakeProvider() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/v1/embeddings", this::answer);
    server.start();
  }

  RemoteSettings.Address address(String key) {
    return new RemoteSettings.Address(
        URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/v1/"), key);
  }

  float[] vector(String text) {
    SplittableRandom random = new SplittableRandom(text.hashCode() * 31L + model);
    float[] vector = new float[64];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return vector;
  }

  private void answer(HttpExchange exchange) throws IOException {
    List<String> texts =
        Json.MAPPER
            .readTree(exchange.getRequestBody())
            .path("input")
            .valueStream()
            .map(JsonNode::asString)
            .toList();
    Integer fault = faults.poll();
    int status =
        !exchange.getRequestHeaders().getFirst("Authorization").equals("Bearer " + KEY)
            ? 401
            : fault != null
                ? fault
                : texts.size() > 2048 || texts.contains("")
                    ? 400
                    : texts.contains(POISON) ? 500 : 200;
    Object body =
        Map.of(
            "error",
            Map.of(
                "message",
                status == 401 ? "Incorrect API key provided: wrong-key" : "Not accepted."));
    if (status == 429) {
      exchange.getResponseHeaders().add("Retry-After", "2");
    } else if (status == 200) {
      received.addAll(texts);
      // In reverse, since only `index` says which is which.
      body =
          Map.of(
              "data",
              IntStream.range(0, texts.size())
                  .mapToObj(i -> Map.of("index", i, "embedding", vector(texts.get(i))))
                  .toList()
                  .reversed());
    }
    byte[] bytes = Json.MAPPER.writeValueAsBytes(body);
    try (exchange) {
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
