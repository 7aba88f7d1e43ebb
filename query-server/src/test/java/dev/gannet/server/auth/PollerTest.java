package dev.gannet.server.auth;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PollerTest {
  @Test
  @Timeout(60)
  void itGoesOnReadingUnaskedEvenAfterFailures() throws InterruptedException {
    Vertx vertx = Vertx.vertx();
    CountDownLatch reads = new CountDownLatch(3);
    Supplier<CompletableFuture<?>> failing =
        () -> {
          reads.countDown();
          return CompletableFuture.failedFuture(
              new GannetException(ErrorCode.CATALOG_UNAVAILABLE, "It is down."));
        };
    Poller.Pace pace = new Poller.Pace(Duration.ofMillis(1), Duration.ofHours(1), Duration.ZERO);
    try (Poller poller = new Poller(vertx, pace, InstantSource.system(), failing)) {
      poller.start();
      reads.await();
      assertThatThrownBy(() -> Futures.await(poller.whenCurrent(() -> "copy")))
          .hasMessage("It is down.");
    } finally {
      vertx.close().await();
    }
  }
}
