package dev.gannet.server.auth;

import dev.gannet.core.error.GannetException;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a copy of remote state up to date, so that requests consult the copy and wait for nothing.
 *
 * <p>One read is in flight at a time. A copy that is too old is not used: its users wait for a
 * read, and fail if that does. No method blocks.
 */
final class Poller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);

  /**
   * @param every the time between routine reads
   * @param trusted how long a copy may be used, from the start of its read
   * @param gap the least time between reads that requests cause
   */
  record Pace(Duration every, Duration trusted, Duration gap) {}

  private final Vertx vertx;
  private final Pace pace;
  private final InstantSource clock;
  private final Supplier<CompletableFuture<?>> read;
  private volatile Instant trustedUntil = Instant.MIN;
  private volatile long timer = -1;
  private Instant nextDemand = Instant.MIN;
  private CompletableFuture<?> latest = CompletableFuture.completedFuture(true);

  Poller(Vertx vertx, Pace pace, InstantSource clock, Supplier<CompletableFuture<?>> read) {
    this.vertx = vertx;
    this.pace = pace;
    this.clock = clock;
    this.read = read;
  }

  /** Does not wait for the first read. */
  void start() {
    timer =
        vertx.setPeriodic(
            pace.every().toMillis(),
            _ -> {
              var _ = poll();
            });
    var _ = poll();
  }

  /** Consults the copy, after a read if it is too old. */
  <T> CompletableFuture<T> whenCurrent(Supplier<T> consult) {
    return clock.instant().isBefore(trustedUntil)
        ? CompletableFuture.supplyAsync(consult, Runnable::run)
        : demand().thenApply(_ -> consult.get());
  }

  /** A read out of turn; or, so soon after the last such read, the outcome of the latest. */
  synchronized CompletableFuture<?> demand() {
    Instant now = clock.instant();
    if (!latest.isDone() || now.isBefore(nextDemand)) {
      return latest;
    }
    nextDemand = now.plus(pace.gap());
    return poll();
  }

  private synchronized CompletableFuture<?> poll() {
    if (latest.isDone()) {
      boolean failing = latest.isCompletedExceptionally();
      Instant sentAt = clock.instant();
      latest =
          read.get()
              .whenComplete(
                  (_, failure) -> {
                    if (failure == null) {
                      trustedUntil = sentAt.plus(pace.trusted());
                    } else if (!failing) {
                      LOG.warn("{}", GannetException.from(failure).getMessage());
                    }
                  });
    }
    return latest;
  }

  @Override
  public void close() {
    vertx.cancelTimer(timer);
  }
}
