package dev.gannet.storage.objects;

import dev.gannet.core.concurrent.Pools;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Moves the parts of large files side by side, since one connection to S3 is slow. */
final class Transfers implements AutoCloseable {
  /** Small enough to hold in memory and to repeat cheaply. */
  static final int PART_BYTES = 8 << 20;

  private static final int CONNECTIONS = 4;
  private static final int MOST_FILES = 1024;

  interface Part {
    void move(int index) throws IOException;
  }

  private final ThreadPoolExecutor threads;

  Transfers(String work) {
    threads = Pools.bounded(work, CONNECTIONS, CONNECTIONS * MOST_FILES);
  }

  /**
   * Moves parts {@code from} to {@code to - 1}, and starts none after one has failed. The caller
   * takes its share, so that a file never waits behind a larger one.
   */
  void move(int from, int to, Part part) throws IOException {
    AtomicInteger next = new AtomicInteger(from);
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    ReentrantReadWriteLock working = new ReentrantReadWriteLock();
    Runnable share =
        () -> {
          working.readLock().lock();
          try {
            for (int i = next.getAndIncrement();
                i < to && !outcome.isDone();
                i = next.getAndIncrement()) {
              part.move(i);
            }
          } catch (Throwable e) {
            outcome.completeExceptionally(e);
          } finally {
            working.readLock().unlock();
          }
        };
    for (int helpers = Math.min(CONNECTIONS, to - from - 1); helpers > 0; helpers--) {
      threads.execute(share);
    }
    share.run();
    // Waits for the threads that have a part in hand. One that starts later finds none left.
    working.writeLock().lock();
    try {
      outcome.complete(true);
    } finally {
      working.writeLock().unlock();
    }
    await(outcome);
  }

  /** Throws what the work threw. */
  static <T> T await(CompletableFuture<T> work) throws IOException {
    try {
      return work.join();
    } catch (CompletionException e) {
      switch (e.getCause()) {
        case IOException cause -> throw cause;
        case RuntimeException cause -> throw cause;
        case null, default -> throw e;
      }
    }
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
