package dev.gannet.server.auth;

import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** An OpenID provider on loopback, whose documents and keys a test sets. */
final class FakeProvider implements AutoCloseable {
  final List<JWK> published = new CopyOnWriteArrayList<>();
  final AtomicInteger fetches = new AtomicInteger();
  final String issuer;
  volatile int status = 200;
  volatile String discovery;
  private final HttpServer server;

  FakeProvider(Vertx vertx) {
    server = vertx.createHttpServer().requestHandler(this::answer).listen(0, "127.0.0.1").await();
    issuer = "http://127.0.0.1:" + server.actualPort() + "/oauth2/default";
    discovery = "{\"issuer\":\"%s\",\"jwks_uri\":\"%s/keys\"}".formatted(issuer, issuer);
  }

  private void answer(HttpServerRequest request) {
    request.response().setStatusCode(status);
    if (request.path().equals("/oauth2/default/.well-known/openid-configuration")) {
      fetches.incrementAndGet();
      request.response().end(discovery);
    } else {
      request.response().end(new JWKSet(published).toString());
    }
  }

  @Override
  public void close() {
    server.close().await();
  }
}
