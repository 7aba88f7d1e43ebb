package dev.gannet.core.model;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.search.VersionCheck;
import dev.gannet.core.telemetry.Span;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.TenantHead;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lends the models to callers that search or embed elsewhere. No method blocks. */
public final class ModelService {
  private static final String DEFAULT = "default";

  private final VersionCheck versions;
  private final EmbedderSource embedders;
  private final RerankerSource rerankers;

  /** Vectors, and the name of the model that made them. */
  public record Embedded(String model, Embedder.Embeddings embeddings) {}

  /**
   * Texts to embed.
   *
   * @param model the running model's name, or {@code default} for the tenant's
   * @param dimensions what the caller expects, if it says
   */
  public record EmbedRequest(
      String model,
      List<String> texts,
      Embedder.Use use,
      boolean truncate,
      @Nullable Integer dimensions) {}

  public ModelService(VersionCheck versions, EmbedderSource embedders, RerankerSource rerankers) {
    this.versions = versions;
    this.embedders = embedders;
    this.rerankers = rerankers;
  }

  public CompletableFuture<Embedded> embed(String tenant, EmbedRequest request) {
    CompletableFuture<Embedder> chosen =
        request.model().equals(DEFAULT)
            ? versions.current(tenant).thenCompose(this::ofTenant)
            : embedders.get();
    return Futures.then(
        chosen,
        embedder -> {
          Embedder.Identity model = embedder.identity();
          requireName(request.model(), model.name());
          if (request.dimensions() != null && request.dimensions() != model.dimensions()) {
            throw GannetException.invalid(
                "dimensions", "must be " + model.dimensions() + " for `" + model.name() + "`.");
          }
          return Futures.map(
              embedder.embed(tenant, request.texts(), request.use(), request.truncate()),
              embeddings -> new Embedded(model.name(), embeddings));
        },
        Span.current().carry(Runnable::run));
  }

  /** As {@link Reranker#score}. */
  public CompletableFuture<float[]> rerank(
      String tenant, String model, String query, List<String> passages, int passageTokens) {
    return Futures.then(
        rerankers.get(),
        reranker -> {
          requireName(model, reranker.name());
          return reranker.score(tenant, query, passages, passageTokens);
        },
        Span.current().carry(Runnable::run));
  }

  private CompletableFuture<Embedder> ofTenant(TenantHead head) {
    Generation generation = head.generation();
    return generation == null
        ? embedders.get()
        : embedders
            .of(generation)
            .thenApply(
                running -> {
                  generation.recipe().requireModel(head.tenant(), running.identity());
                  return running;
                });
  }

  private static void requireName(String asked, String running) {
    if (!asked.equals(DEFAULT) && !asked.equals(running)) {
      throw GannetException.invalid(
          "model", "must be `default` or `" + running + "`, the model that this server runs.");
    }
  }
}
