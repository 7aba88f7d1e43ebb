package dev.gannet.core.model;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Port: turns text into vectors. A text's vector never depends on other texts. Tenants take turns,
 * and cancelling a future drops the work that it still waits for.
 */
public interface Embedder {
  /** A model is identified by its digest, a hash of its source weights, tokenizer and prefixes. */
  record Identity(String name, String digest, int dimensions) {}

  /** Some models are told which of the two they are reading. */
  enum Use {
    QUERY,
    PASSAGE
  }

  /** A vector for each text, and the tokens that the model read for them all. */
  record Embeddings(List<float[]> vectors, int tokens) {}

  Identity identity();

  Tokenizer tokenizer();

  /** Never blocks, and goes before all other work. Only the tokens that fit the model are read. */
  CompletableFuture<float[]> embedQuery(String tenant, String text);

  /** Blocks the caller while the queue is full. The text must fit the token limit. */
  CompletableFuture<float[]> embedPassage(String tenant, String text);

  /** Never blocks. A text past the token limit fails the call, unless it may be truncated. */
  CompletableFuture<Embeddings> embed(String tenant, List<String> texts, Use use, boolean truncate);

  static double cosine(float[] vector, float[] other) {
    double product = 0;
    double squares = 0;
    double otherSquares = 0;
    for (int i = 0; i < vector.length; i++) {
      product += (double) vector[i] * other[i];
      squares += (double) vector[i] * vector[i];
      otherSquares += (double) other[i] * other[i];
    }
    return product / Math.sqrt(squares * otherSquares);
  }
}
