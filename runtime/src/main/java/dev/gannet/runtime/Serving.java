package dev.gannet.runtime;

import dev.gannet.core.Engine;
import dev.gannet.server.api.Api;
import dev.gannet.server.auth.LocalTokens;
import dev.gannet.server.http.ApiServer;
import dev.gannet.server.http.Drain;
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
    Drain drain = new ServerSettings(settings).drain();
    Api api = new Api(engine, () -> drain.unlessBegun(readiness));
    String key = Tokens.key(settings, storage.database());
    server =
        new ApiServer(
            vertx,
            host,
            port,
            drain,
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
