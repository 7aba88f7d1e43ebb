package dev.gannet.core.model;

import java.util.concurrent.CompletableFuture;

/** Port: the configured embedder, loaded on first use so that work without inference is quick. */
@FunctionalInterface
public interface EmbedderSource {
  CompletableFuture<Embedder> get();
}
