package dev.gannet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.concurrent.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import org.assertj.core.api.ThrowingConsumer;

/** Keeps calling whichever servers say that they are ready, and never sends a request twice. */
final class Balancer implements AutoCloseable {
  private static final int CLIENTS = 3;

  /** A balancer does not ask before each request. */
  private static final int REQUESTS_PER_PROBE = 3;

  private final Map<Caller, LongAdder> answered = new ConcurrentHashMap<>();
  private final Queue<Throwable> dropped = new ConcurrentLinkedQueue<>();
  private final ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
  private volatile boolean closed;

  /** {@code request} throws unless its answer is right. */
  Balancer(List<Caller> servers, ThrowingConsumer<Caller> request) {
    for (int client = 0; client < CLIENTS; client++) {
      clients.execute(
          () -> {
            while (!closed) {
              servers.forEach(server -> useIfReady(server, request));
              Futures.pause(Duration.ofMillis(20));
            }
          });
    }
  }

  private void useIfReady(Caller server, ThrowingConsumer<Caller> request) {
    try {
      if (Caller.isReady(server.url())) {
        for (int sent = 0; sent < REQUESTS_PER_PROBE; sent++) {
          request.accept(server);
          answers(server).increment();
        }
      }
    } catch (InterruptedException | RuntimeException | AssertionError e) {
      dropped.add(e);
    }
  }

  private LongAdder answers(Caller server) {
    return answered.computeIfAbsent(server, _ -> new LongAdder());
  }

  void awaitTraffic(Caller server) throws Exception {
    long before = answers(server).sum();
    Eventually.await(
        server.url() + " has traffic",
        () -> answers(server).sum() > before + CLIENTS * REQUESTS_PER_PROBE);
  }

  /** Fails if a request was dropped. */
  @Override
  public void close() {
    closed = true;
    clients.close();
    assertThat(dropped).isEmpty();
  }
}
