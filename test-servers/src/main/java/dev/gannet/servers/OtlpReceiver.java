package dev.gannet.servers;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** Takes traces over OTLP's HTTP protocol, on loopback. */
public final class OtlpReceiver implements AutoCloseable {
  private final HttpServer server;

  /** {@code onExport} gets each {@code ExportTraceServiceRequest} as it was sent. */
  public OtlpReceiver(Consumer<byte[]> onExport) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext(
        "/v1/traces",
        exchange -> {
          try (exchange) {
            onExport.accept(exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(200, -1);
          }
        });
    server.start();
  }

  public String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
