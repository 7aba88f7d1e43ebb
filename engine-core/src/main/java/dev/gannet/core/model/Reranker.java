package dev.gannet.core.model;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Port: scores passages against a query. A score never depends on the other passages. */
public interface Reranker {
  String name();

  /**
   * Each passage's logit, higher for a better answer. Never blocks, and cancelling the future drops
   * the work that it still waits for.
   *
   * @param passageTokens how much of each passage is read. If that does not fit the model, the
   *     passage scores as its best part.
   */
  CompletableFuture<float[]> score(
      String tenant, String query, List<String> passages, int passageTokens);
}
