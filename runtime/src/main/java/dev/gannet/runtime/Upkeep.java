package dev.gannet.runtime;

import dev.gannet.core.error.GannetException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The chores of a long-lived node. One that fails is simply done again next time. */
final class Upkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(
          3, Thread.ofPlatform().daemon().name("gannet-upkeep-", 0).factory());

  void every(Duration period, Duration firstAfter, Runnable chore) {
    var _ =
        threads.scheduleWithFixedDelay(
            () -> succeeds(chore), firstAfter.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  void untilDone(Duration period, Duration firstAfter, Runnable chore) {
    AtomicBoolean done = new AtomicBoolean();
    every(period, firstAfter, () -> done.set(done.get() || succeeds(chore)));
  }

  private boolean succeeds(Runnable chore) {
    try {
      chore.run();
      return true;
    } catch (RuntimeException e) {
      LOG.atLevel(e instanceof GannetException || threads.isShutdown() ? Level.DEBUG : Level.WARN)
          .setCause(e)
          .log("A chore will be tried again");
      return false;
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
