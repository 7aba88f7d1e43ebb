package dev.gannet.runtime;

import dev.gannet.core.Engine;
import dev.gannet.server.api.Api;
import dev.gannet.server.auth.Authenticator;
import dev.gannet.server.auth.LocalTokens;
import dev.gannet.server.auth.SignOn;
import dev.gannet.server.http.ApiServer;
import dev.gannet.server.http.Drain;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wires the HTTP API to an engine. */
final class Serving implements AutoCloseable {
  private final @Nullable SignOn signOn;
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
    InstantSource clock = InstantSource.system();
    ServerSettings given = new ServerSettings(settings);
    Drain drain = given.drain();
    LocalTokens tokens = new LocalTokens(Tokens.key(settings, storage.database()), clock);
    Api api = new Api(engine, () -> drain.unlessBegun(readiness));
    signOn = given.signOn(vertx, clock).orElse(null);
    try {
      server =
          new ApiServer(
              vertx,
              host,
              port,
              drain,
              new Authenticator(tokens, signOn, clock),
              api.endpoints(),
              api.openPages());
    } catch (RuntimeException e) {
      stopPolling();
      throw e;
    }
  }

  int port() {
    return server.port();
  }

  @Override
  public void close() {
    try {
      server.close();
    } finally {
      stopPolling();
    }
  }

  private void stopPolling() {
    if (signOn != null) {
      signOn.close();
    }
  }
}
