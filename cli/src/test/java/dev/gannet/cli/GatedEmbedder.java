package dev.gannet.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;

/**
 * An OpenAI-compatible embedder that records who sent which of the {@link Pages}, and keeps the
 * later pages waiting until the test lets them through. So a test knows that work is under way.
 */
final class GatedEmbedder implements AutoCloseable {
  private static final int DIMENSIONS = 16;

  record Sent(String node, int page) {}

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Sent> received = new ArrayList<>();
  private int firstHeld = Integer.MAX_VALUE;

  GatedEmbedder() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  /** The variables that make a process embed here, under a name. */
  Map<String, String> environment(String node) {
    return Map.of(
        "GANNET_EMBEDDING_URL", "http://127.0.0.1:" + server.getAddress().getPort() + "/" + node,
        "GANNET_EMBEDDING_MODEL", "gated",
        // A page may be held for as long as a restart takes.
        "GANNET_EMBED_TIMEOUT", "10m");
  }

  /** Lets the pages before this one through. */
  synchronized void holdFrom(int page) {
    firstHeld = page;
    notifyAll();
  }

  void holdNothing() {
    holdFrom(Integer.MAX_VALUE);
  }

  /** Holds nothing, and forgets what it has received. */
  synchronized void reset() {
    holdNothing();
    received.clear();
  }

  void awaitHolding(String node) throws Exception {
    Eventually.await(node + " waits for the embedder", () -> isHolding(node));
  }

  private synchronized boolean isHolding(String node) {
    return received.stream().anyMatch(sent -> sent.node().equals(node) && sent.page() >= firstHeld);
  }

  /** Each arrival of a page before this one, in order. */
  synchronized List<Sent> receivedBefore(int page) {
    return received.stream().filter(sent -> sent.page() < page).toList();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      List<String> texts =
          Json.MAPPER
              .readTree(exchange.getRequestBody().readAllBytes())
              .path("input")
              .valueStream()
              .map(JsonNode::asString)
              .toList();
      admit(
          exchange.getRequestURI().getPath().split("/", -1)[1],
          texts.stream().map(Pages::numberIn).filter(page -> page >= 0).toList());
      byte[] body =
          Json.MAPPER.writeValueAsBytes(
              Map.of(
                  "data",
                  texts.stream()
                      .map(
                          text ->
                              Map.of(
                                  "embedding",
                                  new Random(text.hashCode()).doubles(DIMENSIONS, -1, 1).toArray()))
                      .toList()));
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void admit(String node, List<Integer> pages) throws InterruptedException {
    pages.forEach(page -> received.add(new Sent(node, page)));
    while (pages.stream().anyMatch(page -> page >= firstHeld)) {
      wait();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
