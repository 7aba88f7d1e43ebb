package dev.gannet.server.http;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * How a server leaves without dropping a request. A load balancer takes a while to notice that a
 * node is going, so the node says so first and stops accepting later.
 */
public final class Drain {
  private final Duration delay;
  private final Duration patience;
  private volatile boolean begun;

  /**
   * @param delay how long the server goes on accepting after it has said that it is leaving
   * @param patience how long the requests under way may then take
   */
  public Drain(Duration delay, Duration patience) {
    this.delay = delay;
    this.patience = patience;
  }

  /** {@code readiness} until the drain begins, and a failure from then on. */
  public CompletableFuture<?> unlessBegun(Supplier<CompletableFuture<?>> readiness) {
    return begun
        ? CompletableFuture.failedFuture(
            new GannetException(ErrorCode.OVERLOADED, "This node is shutting down; use another."))
        : readiness.get();
  }

  /** While draining, a reply is its connection's last, so that the client moves away. */
  void send(Reply reply, HttpServerRequest request) {
    HttpServerResponse response = request.response();
    if (response.closed() || response.ended()) {
      return;
    }
    if (begun) {
      response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      request.connection().shutdown(patience);
    }
    reply.send(response);
  }

  /** Blocks until the listeners have closed. */
  void run(List<HttpServer> listeners) {
    begun = true;
    try {
      Futures.pause(delay);
    } finally {
      Future.join(listeners.stream().map(listener -> listener.shutdown(patience)).toList()).await();
    }
  }
}
