package dev.gannet.runtime;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import tools.jackson.databind.JsonNode;

/**
 * An embedding provider on loopback that counts words, differently for each model's name. The model
 * {@code blind} gives every text the same vector.
 */
final class WordEmbedder implements AutoCloseable {
  /** Each text that it embedded, after its model's name. */
  final Queue<String> embedded = new ConcurrentLinkedQueue<>();

  /** Hears of each such text first. It may wait, and returns the status to answer with. */
  volatile java.util.function.ToIntFunction<String> onText = _ -> 200;

  private final HttpServer server;

  WordEmbedder() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  Map<String, String> variables() {
    return Map.of("GANNET_EMBEDDING_URL", url(), "GANNET_EMBEDDING_MODEL", "words");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody());
      String model = request.path("model").asString();
      List<String> texts = request.path("input").valueStream().map(JsonNode::asString).toList();
      int status =
          texts.stream()
              .mapToInt(text -> onText.applyAsInt(model + " " + text))
              .max()
              .orElseThrow();
      if (status == 200) {
        texts.forEach(text -> embedded.add(model + " " + text));
      }
      byte[] body =
          Json.MAPPER.writeValueAsBytes(
              Map.of(
                  "data",
                  texts.stream().map(text -> Map.of("embedding", vector(model, text))).toList()));
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static float[] vector(String model, String text) {
    float[] vector = new float[32];
    for (String word : model.equals("blind") ? new String[] {""} : text.split("\\W+", -1)) {
      Random random = new Random((model + word).hashCode());
      for (int i = 0; i < vector.length; i++) {
        vector[i] += (float) random.nextGaussian();
      }
    }
    return vector;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
