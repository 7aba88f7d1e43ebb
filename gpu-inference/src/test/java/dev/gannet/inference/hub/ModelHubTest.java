package dev.gannet.inference.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gannet.core.Progress;
import dev.gannet.core.io.Digests;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a fake of the hub, which redirects large files to another host that serves ranges. */
class ModelHubTest {
  private final byte[] weights = new byte[3 << 20];
  private final List<String> downloads = new CopyOnWriteArrayList<>();
  private final List<String> hubTokens = new CopyOnWriteArrayList<>();
  private volatile boolean corrupts;
  private volatile boolean dropsHalfway;
  private HttpServer hub;
  private HttpServer storage;
  @TempDir Path cache;

  @BeforeEach
  void start() throws IOException {
    new Random(1).nextBytes(weights);
    hub =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::describe);
    storage =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::send);
    hub.start();
    storage.start();
  }

  @AfterEach
  void stop() {
    hub.stop(0);
    storage.stop(0);
  }

  private void describe(HttpExchange exchange) throws IOException {
    try (exchange) {
      hubTokens.add(exchange.getRequestHeaders().getFirst("Authorization"));
      exchange
          .getResponseHeaders()
          .putAll(
              Map.of(
                  "Location",
                  List.of("http://127.0.0.1:" + storage.getAddress().getPort() + "/blob"),
                  "X-Repo-Commit",
                  List.of("a".repeat(40)),
                  "X-Linked-Etag",
                  List.of('"' + Digests.sha256(weights) + '"'),
                  "X-Linked-Size",
                  List.of("" + weights.length)));
      exchange.sendResponseHeaders(
          exchange.getRequestURI().getPath().matches("/some/model/resolve/\\w+/weights")
              ? 302
              : 404,
          -1);
    }
  }

  private void send(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(200, -1);
        return;
      }
      String range = exchange.getRequestHeaders().getFirst("Range");
      downloads.add(range + " " + exchange.getRequestHeaders().getFirst("Authorization"));
      int from = range == null ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
      exchange.sendResponseHeaders(from == 0 ? 200 : 206, weights.length - from);
      exchange
          .getResponseBody()
          .write(
              corrupts ? new byte[weights.length] : weights,
              from,
              dropsHalfway && from == 0 ? weights.length / 2 : weights.length - from);
    }
  }

  private Path locate(String model, String offline, Progress progress) {
    HubSettings settings =
        HubSettings.from(
            Map.of(
                "HF_ENDPOINT",
                "http://127.0.0.1:" + hub.getAddress().getPort(),
                "HF_TOKEN",
                "secret",
                "HF_HUB_OFFLINE",
                offline),
            cache);
    return new ModelHub(settings)
        .locate(model, List.of("weights"), List.of("optional"), progress)
        .resolve("weights");
  }

  @Test
  void downloadsOnceAndShowsTheTokenOnlyToTheHub() {
    assertThat(locate("some/model", "", Progress.NONE)).hasBinaryContent(weights);
    assertThat(hubTokens).containsOnly("Bearer secret");
    hubTokens.clear();
    assertThat(locate("some/model", "", Progress.NONE)).hasBinaryContent(weights);
    assertThat(hubTokens).isEmpty();
    assertThat(downloads).containsExactly("null null");
  }

  @Test
  void resumesAfterADroppedConnection() {
    dropsHalfway = true;
    assertThat(locate("some/model", "", Progress.NONE)).hasBinaryContent(weights);
    assertThat(downloads.getLast()).matches("bytes=[1-9]\\d*- null");
  }

  @Test
  void resumesWhatAnInterruptedRunLeft() {
    assertThatThrownBy(
            () ->
                locate(
                    "some/model",
                    "",
                    (_, _, _) -> {
                      throw new CancellationException();
                    }))
        .isInstanceOf(CancellationException.class);
    assertThat(locate("some/model", "", Progress.NONE)).hasBinaryContent(weights);
    assertThat(downloads.getLast()).startsWith("bytes=");
  }

  @Test
  void aCorruptDownloadIsNeverKept() {
    corrupts = true;
    assertThatThrownBy(() -> locate("some/model", "", Progress.NONE))
        .hasMessageContaining("checksum");
    corrupts = false;
    assertThat(locate("some/model", "", Progress.NONE)).hasBinaryContent(weights);
  }

  @Test
  void aMissingModelIsNamed() {
    assertThatThrownBy(() -> locate("some/model", "1", Progress.NONE))
        .hasMessageContainingAll("`some/model`", "HF_HUB_OFFLINE");
    assertThat(hubTokens).isEmpty();
    assertThatThrownBy(() -> locate("no/such", "", Progress.NONE))
        .hasMessageContainingAll("`no/such`", "no such model");
  }
}
