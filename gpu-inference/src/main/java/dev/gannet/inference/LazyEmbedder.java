package dev.gannet.inference;

import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.EmbedderSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads the embedder on first use, on a thread of its own. A failed load is tried again next time.
 */
public final class LazyEmbedder implements EmbedderSource, AutoCloseable {
  private final Supplier<OnnxEmbedder> loader;
  private volatile @Nullable CompletableFuture<Embedder> loading;

  public LazyEmbedder(Supplier<OnnxEmbedder> loader) {
    this.loader = loader;
  }

  @Override
  public CompletableFuture<Embedder> get() {
    CompletableFuture<Embedder> current = loading;
    return current != null && !current.isCompletedExceptionally() ? current : load();
  }

  private synchronized CompletableFuture<Embedder> load() {
    CompletableFuture<Embedder> current = loading;
    if (current == null || current.isCompletedExceptionally()) {
      current =
          CompletableFuture.supplyAsync(
              loader::get, Thread.ofPlatform().daemon().name("gannet-model")::start);
      loading = current;
    }
    return current;
  }

  @Override
  public void close() {
    CompletableFuture<Embedder> current = loading;
    if (current != null) {
      var _ = current.thenAccept(embedder -> ((OnnxEmbedder) embedder).close());
    }
  }
}
