package dev.gannet.index.snapshot;

import dev.gannet.core.concurrent.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Spreads one query's shards over the cores that other queries leave idle. Under load that would
 * only add hand-overs, so then the caller does all of them itself.
 */
public final class SpareCores {
  /** The cores count as busy for this long after every one of them was searching. */
  private static final long BUSY_NANOS = Duration.ofMillis(10).toNanos();

  private static final long LATELY_NANOS = Duration.ofSeconds(1).toNanos();

  private final int cores;
  private final LongSupplier nanoTime;
  private final Executor helpers;
  private final AtomicInteger searching = new AtomicInteger();
  private volatile long fullAt;
  private volatile long searchedAt;

  public SpareCores(int cores, LongSupplier nanoTime, Executor helpers) {
    this.cores = cores;
    this.nanoTime = nanoTime;
    this.helpers = helpers;
    this.fullAt = nanoTime.getAsLong() - BUSY_NANOS;
    this.searchedAt = fullAt - LATELY_NANOS;
  }

  /** Whether anyone is searching, so that writers should mind the index's shape. */
  public boolean searchedLately() {
    return nanoTime.getAsLong() - searchedAt < LATELY_NANOS;
  }

  /** Counts the calling thread as searching until it calls {@link #leave}. */
  void enter() {
    long now = nanoTime.getAsLong();
    searchedAt = now;
    if (searching.incrementAndGet() >= cores) {
      fullAt = now;
    }
  }

  void leave() {
    searching.decrementAndGet();
  }

  /**
   * Each task's result, in order. The caller takes every task that no helper has started, so it
   * never waits for a queue; and it returns or throws only when none is running.
   */
  <T> List<T> map(int count, IntFunction<T> task) {
    List<CompletableFuture<T>> results =
        Stream.generate(CompletableFuture<T>::new).limit(count).toList();
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          for (int i; (i = next.getAndIncrement()) < count; ) {
            try {
              results.get(i).complete(task.apply(i));
            } catch (RuntimeException | Error e) {
              results.get(i).completeExceptionally(e);
            }
          }
        };
    int idle = nanoTime.getAsLong() - fullAt < BUSY_NANOS ? 0 : cores - searching.get();
    for (int helper = 0; helper < Math.min(idle, count - 1); helper++) {
      helpers.execute(work);
    }
    work.run();
    Futures.await(CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)));
    return results.stream().map(CompletableFuture::join).toList();
  }
}
