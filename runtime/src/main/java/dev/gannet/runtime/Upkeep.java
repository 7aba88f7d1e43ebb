package dev.gannet.runtime;

import dev.gannet.core.error.GannetException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chores of a long-lived node. One that fails is simply done again next time. */
final class Upkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().daemon().name("gannet-upkeep-", 0).factory());

  void every(Duration period, Duration firstAfter, Runnable chore) {
    var _ =
        threads.scheduleWithFixedDelay(
            () -> {
              try {
                chore.run();
              } catch (RuntimeException e) {
                LOG.atLevel(
                        e instanceof GannetException
                            ? org.slf4j.event.Level.DEBUG
                            : org.slf4j.event.Level.WARN)
                    .setCause(e)
                    .log("A chore will be tried again");
              }
            },
            firstAfter.toMillis(),
            period.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
