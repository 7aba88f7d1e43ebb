package dev.gannet.cli;

import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * Waits for a condition. The deadline only turns a hang into a failure that says what is missing.
 */
final class Eventually {
  private static final Duration DEADLINE = Duration.ofMinutes(4);

  private Eventually() {}

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      if (System.nanoTime() - start > DEADLINE.toNanos()) {
        throw new AssertionError("Waited in vain until " + what);
      }
      Thread.sleep(100);
    }
  }
}
