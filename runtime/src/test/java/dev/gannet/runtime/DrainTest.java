package dev.gannet.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class DrainTest {
  private static final float[] V = {1, 0};
  private static final int CLIENTS = 8;

  private static Node start(String delay) {
    Node node =
        TestCluster.shared()
            .start(Map.of("GANNET_EMBEDDING_MODEL", "none", "GANNET_DRAIN_DELAY", delay));
    node.gannet.warmUp("none");
    return node;
  }

  /** Each client stays with a node until it is told to go, as a connection pool does. */
  @Test
  void aNodeThatLeavesUnderLoadDropsNoRequest() throws Exception {
    try (Node leaving = start("3s");
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Client admin = leaving.vectorTenant(2);
      admin.get("/readyz").ok();
      CountDownLatch busy = new CountDownLatch(CLIENTS);
      List<CompletableFuture<Integer>> writes =
          IntStream.range(0, CLIENTS)
              .mapToObj(
                  client ->
                      CompletableFuture.supplyAsync(
                          () -> workUntilSentAway(admin, client, busy), threads))
              .toList();
      busy.await();

      CompletableFuture<Void> closed = CompletableFuture.runAsync(leaving.gannet::close, threads);
      CompletableFuture.anyOf(writes.toArray(CompletableFuture[]::new)).join();
      assertThat(admin.get("/readyz").error(503, "OVERLOADED")).contains("shutting down");
      admin.get("/healthz").ok();

      int acknowledged = writes.stream().mapToInt(CompletableFuture::join).sum();
      closed.join();
      assertThat(admin.on(TestCluster.shared().node()).find("word")).hasSize(acknowledged);
    }
  }

  private static int workUntilSentAway(Client admin, int client, CountDownLatch busy) {
    int written = 0;
    for (int call = 0; ; call++) {
      boolean write = (call + client) % 4 == 0;
      Client.Answer answer =
          write
              ? admin.call(
                  "POST",
                  "/v1/documents",
                  Map.of("documents", List.of(Client.record(client + "-" + call, "word", V))))
              : admin.call("POST", "/v1/search", "{'query':'word'}");
      if (call == 0) {
        busy.countDown();
      }
      answer.ok();
      written += write ? 1 : 0;
      if (answer.headers().allValues("Connection").contains("close")) {
        return written;
      }
    }
  }

  @Test
  void aRequestUnderWayIsFinishedAfterTheServerStopsAccepting() throws Exception {
    String body = "{\"documents\":[{\"id\":\"a\",\"text\":\"word\",\"vector\":[1,0]}]}";
    try (Node leaving = start("0");
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), leaving.port)) {
      Client admin = leaving.vectorTenant(2);
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String head =
"""
POST /v1/documents HTTP/1.1\r
Host: gannet\r
Expect: 100-continue\r
Authorization: Bearer %s\r
Content-Length: %d\r
\r
"""
              .formatted(admin.token(), body.length());
      socket.getOutputStream().write(head.getBytes(UTF_8));
      assertThat(in.readLine()).contains("100");

      Thread closing = Thread.ofPlatform().start(leaving.gannet::close);
      while (accepts(leaving.port)) {
        Thread.sleep(10);
      }
      socket.getOutputStream().write(body.getBytes(UTF_8));

      assertThat(in.readAllAsString()).contains("200 OK", "connection: close", "created");
      closing.join();
    }
  }

  private static boolean accepts(int port) {
    try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
