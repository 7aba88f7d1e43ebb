package dev.gannet.core.model;

import java.util.concurrent.CompletableFuture;

/** Port: the configured reranker, loaded on first use since most searches need none. */
@FunctionalInterface
public interface RerankerSource {
  CompletableFuture<Reranker> get();
}
