package dev.gannet.runtime;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.telemetry.Metrics;
import dev.gannet.index.NativeIndex;
import dev.gannet.server.http.MetricsServer;
import dev.gannet.storage.catalog.Database;
import io.vertx.core.Vertx;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns metrics on, in a process that stays. */
final class Monitoring implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitoring.class);
  private static final int DEFAULT_PORT = 9464;

  private final Settings settings;
  private final Vertx vertx;
  private @Nullable MetricsServer server;

  Monitoring(
      Settings settings,
      IngestionSettings ingestion,
      Vertx vertx,
      Database database,
      NativeIndex index) {
    this.settings = settings;
    this.vertx = vertx;
  }

  void start() {
    Metrics.start();
  }

  /** Serves the metrics on a port of their own. Only the default port gives way if it is taken. */
  synchronized URI serve() {
    String host = settings.given(Setting.METRICS_HOST).orElse("127.0.0.1");
    Optional<Integer> port = settings.number(Setting.METRICS_PORT);
    if (port.orElse(0) > 65_535) {
      throw Settings.invalid("`metrics_port` must be from 0 to 65535.");
    }
    start();
    try {
      server = new MetricsServer(vertx, host, port.orElse(DEFAULT_PORT));
    } catch (GannetException taken) {
      if (port.isPresent()) {
        throw taken;
      }
      server = new MetricsServer(vertx, host, 0);
      LOG.warn(
          "Port {} is taken, so metrics are on port {}. Set GANNET_METRICS_PORT to one that"
              + " Prometheus scrapes.",
          DEFAULT_PORT,
          server.port());
    }
    return URI.create(
        "http://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + server.port()
            + "/metrics");
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      server.close();
    }
  }
}
