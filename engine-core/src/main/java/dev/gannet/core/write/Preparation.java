package dev.gannet.core.write;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.chunk.Chunker;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.document.Chunk;
import dev.gannet.core.document.Content;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.EmbedderSource;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.core.tenant.Tenants;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * Parses, chunks and embeds the content of one batch. It remembers its work, so that planning the
 * batch again after a conflict repeats none of it.
 */
final class Preparation {

  /** Content whose vectors may still be on their way. */
  record Prepared(Content content, List<Chunk> chunks, List<CompletableFuture<float[]>> vectors) {}

  private final Tenants tenants;
  private final EmbedderSource embedders;
  private final Map<String, Prepared> byHash = new HashMap<>();
  private final Map<String, CompletableFuture<float[]>> byModelInput = new HashMap<>();
  private final Map<String, GannetException> refusedByHash = new HashMap<>();

  /** Fails with the model's first failure that is not one text's fault, which ends the batch. */
  private final CompletableFuture<Void> fault = new CompletableFuture<>();

  private TenantHead head;

  Preparation(Tenants tenants, EmbedderSource embedders, TenantHead head) {
    this.tenants = tenants;
    this.embedders = embedders;
    this.head = head;
  }

  /** The tenant's row that the work is valid for. */
  TenantHead head() {
    return head;
  }

  int embedded() {
    return byModelInput.size();
  }

  void rebase(TenantHead latest) {
    if (!Objects.equals(latest.generation(), head.generation())) {
      byHash.clear();
      refusedByHash.clear();
      byModelInput.clear();
    }
    head = latest;
  }

  Prepared prepare(Write.Body body) {
    GannetException refusal = refusedByHash.get(body.hash());
    if (refusal != null) {
      throw refusal;
    }
    return byHash.computeIfAbsent(body.hash(), _ -> prepare(body.content().get()));
  }

  /**
   * Waits for the vectors. Returns whether the model refused more content, which must now fail by
   * itself.
   */
  boolean awaitRefusals() {
    int before = refusedByHash.size();
    byHash.forEach(
        (hash, prepared) -> {
          try {
            prepared.vectors().forEach(Futures::await);
          } catch (GannetException | CancellationException e) {
            throwAnyFault();
            refusedByHash.put(hash, GannetException.from(e));
          }
        });
    return refusedByHash.size() > before;
  }

  private CompletableFuture<float[]> embed(Embedder embedder, Recipe recipe, String input) {
    throwAnyFault();
    return Futures.ownedBy(fault, embedder.embedPassage(head.tenant(), input))
        .thenApply(recipe::prepare)
        .whenComplete(
            (_, failure) -> {
              if (failure != null && !GannetException.from(failure).code().blamesInput()) {
                fault.completeExceptionally(failure);
              }
            });
  }

  private void throwAnyFault() {
    if (fault.isDone()) {
      Futures.await(fault);
    }
  }

  private Prepared prepare(Content content) {
    List<Chunk> chunks = new ArrayList<>();
    List<CompletableFuture<float[]>> vectors = new ArrayList<>();
    for (Content.Part part : content.parts()) {
      if (part.vector() != null) {
        if (!head.acceptsVectors()) {
          throw GannetException.invalid(
              "vector",
              "is refused until the tenant's `embedding` is set, so that two models never mix. PUT /v1/tenants/%s with {\"embedding\":{\"model\":null,\"dimensions\":%d}}, or import with --dimensions."
                  .formatted(head.tenant(), part.vector().length));
        }
        vectors.add(CompletableFuture.completedFuture(recipe().prepare(part.vector())));
        chunks.add(new Chunk(part.text(), List.of(), 0, 0, 0, part.metadata()));
        continue;
      }
      Recipe recipe = recipe();
      Embedder embedder = embedder(recipe);
      for (Chunker.Piece piece : new Chunker(embedder.tokenizer()).cut(content.title(), part)) {
        chunks.add(piece.chunk());
        vectors.add(
            byModelInput.computeIfAbsent(
                piece.modelInput(), input -> embed(embedder, recipe, input)));
      }
    }
    return new Prepared(content, chunks, vectors);
  }

  void startIndexIfAbsent() {
    if (head.generation() == null) {
      TenantHead started = tenants.startIndex(head.tenant());
      // The old deletion ticket stays, so that the commit notices a deletion since the plan began.
      head =
          new TenantHead(
              head.tenant(),
              true,
              started.version(),
              started.layout(),
              head.clearedAt(),
              started.generation(),
              started.acceptsVectors());
    }
  }

  private Recipe recipe() {
    startIndexIfAbsent();
    return requireNonNull(head.generation()).recipe();
  }

  private Embedder embedder(Recipe recipe) {
    if (recipe.model() == null) {
      throw GannetException.invalid(
          "vector", "is required, because tenant `" + head.tenant() + "` has no embedding model.");
    }
    Embedder embedder = Futures.await(embedders.get());
    recipe.requireModel(head.tenant(), embedder.identity());
    if (recipe.chunker() != Chunker.VERSION) {
      throw new GannetException(
          ErrorCode.MODEL_MISMATCH,
          "Tenant `"
              + head.tenant()
              + "` was cut by chunker "
              + recipe.chunker()
              + " and this Gannet has "
              + Chunker.VERSION
              + "; use the release that built it.");
    }
    return embedder;
  }
}
