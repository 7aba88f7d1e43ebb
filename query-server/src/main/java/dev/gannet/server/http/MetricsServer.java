package dev.gannet.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.util.concurrent.CompletionException;

/** Answers only {@code /metrics} and {@code /healthz}, for a process that has no API. */
public final class MetricsServer implements AutoCloseable {
  private final HttpServer server;

  /** Returns once it is listening. Port 0 is any free one. */
  public MetricsServer(Vertx vertx, String host, int port) {
    MetricsPage metrics = new MetricsPage();
    Reply alive = Reply.ok(out -> out.writeStringProperty("status", "ok"));
    Router router = Router.router(vertx);
    router.get("/healthz").handler(context -> alive.send(context.response()));
    router
        .get("/metrics")
        .handler(
            context ->
                Future.fromCompletionStage(metrics.get(), vertx.getOrCreateContext())
                    .otherwise(Reply::error)
                    .onSuccess(reply -> reply.send(context.response())));
    try {
      server =
          vertx
              .createHttpServer()
              .requestHandler(router)
              .listen(port, host)
              .toCompletionStage()
              .toCompletableFuture()
              .join();
    } catch (CompletionException e) {
      throw new GannetException(
          ErrorCode.PORT_UNAVAILABLE,
          "Could not serve metrics on "
              + host
              + " port "
              + port
              + ": "
              + GannetException.reason(requireNonNullElse(e.getCause(), e))
              + ". Stop what is using it, or set GANNET_METRICS_PORT or GANNET_METRICS_HOST.",
          e);
    }
  }

  public int port() {
    return server.actualPort();
  }

  @Override
  public void close() {
    server.close().await();
  }
}
