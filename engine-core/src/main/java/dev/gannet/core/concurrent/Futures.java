package dev.gannet.core.concurrent;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Bridges futures to the blocking write path. */
public final class Futures {
  private Futures() {}

  /** Sleeps between two looks at something that cannot be waited on. */
  public static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  /** Waits, and throws the task's own exception rather than a wrapper. */
  public static <T extends @Nullable Object> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Cancels {@code work} once {@code owner} is done, since nobody then waits for it. */
  public static <T> CompletableFuture<T> ownedBy(
      CompletableFuture<?> owner, CompletableFuture<T> work) {
    var _ = owner.whenComplete((_, _) -> work.cancel(false));
    return work;
  }

  /** Like {@code thenApply}, but cancelling the result cancels the work too. */
  public static <T, R> CompletableFuture<R> map(
      CompletableFuture<T> work, Function<T, R> function) {
    CompletableFuture<R> result = work.thenApply(function);
    var _ = ownedBy(result, work);
    return result;
  }

  /**
   * Like {@code thenCompose}, but cancelling the result cancels the second step. The first may be
   * shared.
   */
  public static <T, R> CompletableFuture<R> then(
      CompletableFuture<T> first, Function<T, CompletableFuture<R>> second) {
    return then(first, second, Runnable::run);
  }

  public static <T, R> CompletableFuture<R> then(
      CompletableFuture<T> first, Function<T, CompletableFuture<R>> second, Executor threads) {
    CompletableFuture<R> result = new CompletableFuture<>();
    pass(first.thenComposeAsync(value -> ownedBy(result, second.apply(value)), threads), result);
    return result;
  }

  /** Gives {@code to} the outcome of {@code from}. */
  public static <T> void pass(CompletableFuture<T> from, CompletableFuture<T> to) {
    var _ =
        from.whenComplete(
            (value, failure) -> {
              if (failure == null) {
                to.complete(value);
              } else {
                to.completeExceptionally(failure);
              }
            });
  }
}
