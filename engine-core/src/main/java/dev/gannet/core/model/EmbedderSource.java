package dev.gannet.core.model;

import dev.gannet.core.tenant.Generation;
import java.util.concurrent.CompletableFuture;

/** Port: embedders, loaded on first use so that work without inference is quick. */
@FunctionalInterface
public interface EmbedderSource {
  /** The configured one. */
  CompletableFuture<Embedder> get();

  /** The one that loads from a {@linkplain Generation#modelSource source}. */
  default CompletableFuture<Embedder> named(String source) {
    return get();
  }

  /** The one that an index names, or else the configured one. The caller checks its identity. */
  default CompletableFuture<Embedder> of(Generation generation) {
    return generation.modelSource() == null ? get() : named(generation.modelSource());
  }
}
