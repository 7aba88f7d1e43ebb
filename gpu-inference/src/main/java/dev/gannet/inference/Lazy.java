package dev.gannet.inference;

import dev.gannet.core.concurrent.Pools;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads something on first use, off the caller's thread. A failed load is tried again next time.
 */
public final class Lazy<T> {
  private final Supplier<T> loader;

  /** A pool's thread, because the workers that a loader starts inherit its priority. */
  private final Executor thread = Pools.bounded("model", 1, 1);

  private volatile @Nullable CompletableFuture<T> loading;

  public Lazy(Supplier<T> loader) {
    this.loader = loader;
  }

  public CompletableFuture<T> get() {
    CompletableFuture<T> current = loading;
    return current != null && !current.isCompletedExceptionally() ? current : load();
  }

  private synchronized CompletableFuture<T> load() {
    CompletableFuture<T> current = loading;
    if (current == null || current.isCompletedExceptionally()) {
      current = CompletableFuture.supplyAsync(loader, thread);
      loading = current;
    }
    return current;
  }
}
