package dev.gannet.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.telemetry.Metrics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** {@code GET /metrics}. */
public final class MetricsPage implements Supplier<CompletableFuture<Reply>> {
  private static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

  /** One thread, so that callers without a token can keep no more than one core busy. */
  private final Executor scrapes = Pools.bounded("scrapes", 1, 16);

  @Override
  public CompletableFuture<Reply> get() {
    try {
      return CompletableFuture.supplyAsync(
          () -> new Reply(200, TYPE, Metrics.scrape().getBytes(UTF_8)), scrapes);
    } catch (GannetException overloaded) {
      return CompletableFuture.failedFuture(overloaded);
    }
  }
}
