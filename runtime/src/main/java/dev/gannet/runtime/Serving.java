package dev.gannet.runtime;

import dev.gannet.core.Engine;
import dev.gannet.server.api.Api;
import dev.gannet.server.auth.LocalTokens;
import dev.gannet.server.http.ApiServer;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Wires the HTTP API to an engine. */
final class Serving implements AutoCloseable {
  private final ApiServer server;

  /** Returns once it is listening. */
  Serving(
      Settings settings,
      Vertx vertx,
      Storage storage,
      Engine engine,
      Supplier<CompletableFuture<?>> readiness,
      String host,
      int port) {
    Api api = new Api(engine, readiness);
    String key = DataFolder.open(settings.dataFolder()).tokenKey();
    server =
        new ApiServer(
            vertx,
            host,
            port,
            new LocalTokens(vertx, key, InstantSource.system()),
            api.endpoints(),
            api.openPages());
  }

  int port() {
    return server.port();
  }

  @Override
  public void close() {
    server.close();
  }
}
