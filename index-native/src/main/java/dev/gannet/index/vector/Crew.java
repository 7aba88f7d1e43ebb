package dev.gannet.index.vector;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.index.format.BuildControl;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The threads of one build, each with scratch space of its own. The calling thread is one of them,
 * and starts the others, so they share its priority.
 */
final class Crew<T> implements AutoCloseable {
  /** Steps claimed at a time: few enough to end together, enough not to contend. */
  private static final int CLAIM = 16;

  private final BuildControl control;
  private final List<T> workers;
  private final ExecutorService helpers =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().daemon().name("gannet-build-", 0).factory());

  Crew(BuildControl control, Supplier<T> newWorker) {
    this.control = control;
    this.workers = Stream.generate(newWorker).limit(control.threads()).toList();
  }

  /** The calling thread's worker. */
  T leader() {
    return workers.getFirst();
  }

  /** Runs steps 0 to {@code count} in any order, and returns when no thread is in one. */
  void forEach(int count, ObjIntConsumer<T> step) {
    AtomicInteger next = new AtomicInteger();
    inParallel(
        Math.clamp(count / CLAIM, 1, workers.size()),
        (worker, _) -> {
          for (int from; (from = next.getAndAdd(CLAIM)) < count; ) {
            control.checkpoint();
            for (int i = from; i < Math.min(count, from + CLAIM); i++) {
              step.accept(worker, i);
            }
          }
        });
  }

  int size() {
    return workers.size();
  }

  /** Runs the task once on each of the first {@code threads} workers, with its number. */
  void inParallel(int threads, ObjIntConsumer<T> task) {
    CompletableFuture<Void> others =
        CompletableFuture.allOf(
            IntStream.range(1, threads)
                .mapToObj(
                    i -> CompletableFuture.runAsync(() -> task.accept(workers.get(i), i), helpers))
                .toArray(CompletableFuture<?>[]::new));
    task.accept(leader(), 0);
    Futures.await(others);
  }

  /** Waits for the helpers, which may still be using memory that the caller is about to free. */
  @Override
  public void close() {
    helpers.close();
  }
}
