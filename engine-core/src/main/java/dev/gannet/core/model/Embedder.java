package dev.gannet.core.model;

import java.util.concurrent.CompletableFuture;

/** Port: turns text into vectors. A text's vector never depends on other texts. */
public interface Embedder {

  /** A model is identified by its digest, a hash of its source weights and tokenizer. */
  record Identity(String name, String digest, int dimensions) {}

  Identity identity();

  Tokenizer tokenizer();

  /** Never blocks, and goes before passages. Only the tokens that fit the model are read. */
  CompletableFuture<float[]> embedQuery(String text);

  /** Blocks the caller while the queue is full. The text must fit the token limit. */
  CompletableFuture<float[]> embedPassage(String text);
}
