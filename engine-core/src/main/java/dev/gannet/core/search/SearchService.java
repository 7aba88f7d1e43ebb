package dev.gannet.core.search;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.access.Principals;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.index.Passage;
import dev.gannet.core.index.Retrieval;
import dev.gannet.core.index.SearchIndex;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.EmbedderSource;
import dev.gannet.core.search.SearchRequest.Mode;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.core.tenant.TenantHead;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Answers searches without blocking the caller. The version check and embedding overlap; ranking
 * then runs on the search threads, where the returned future also completes.
 */
public final class SearchService {
  private static final int MOST_PENDING = 2048;

  private final VersionCheck versions;
  private final EmbedderSource embedders;
  private final SearchIndex index;
  private final Executor searchThreads;
  private final Semaphore admission = new Semaphore(MOST_PENDING);

  public SearchService(VersionCheck versions, EmbedderSource embedders, SearchIndex index) {
    this.versions = versions;
    this.embedders = embedders;
    this.index = index;
    // Admission keeps the queue from filling, so a leased snapshot always reaches a thread.
    this.searchThreads =
        Pools.bounded("searches", Runtime.getRuntime().availableProcessors(), MOST_PENDING);
  }

  public CompletableFuture<SearchResponse> search(
      String tenant, Principals reader, SearchRequest request) {
    if (!admission.tryAcquire()) {
      return CompletableFuture.failedFuture(GannetException.overloaded("searches"));
    }
    return new Search(tenant, reader, request).start().whenComplete((_, _) -> admission.release());
  }

  private record QueryVector(Embedder.Identity model, float[] values) {}

  /**
   * One search's stages. Each field is written before the future that its reader waits on
   * completes.
   */
  private final class Search {
    private final String tenant;
    private final Principals reader;
    private final SearchRequest request;
    private final long startedAt = System.nanoTime();
    private long versionCheckNanos;
    private long embedNanos;

    Search(String tenant, Principals reader, SearchRequest request) {
      this.tenant = tenant;
      this.reader = reader;
      this.request = request;
    }

    CompletableFuture<SearchResponse> start() {
      CompletableFuture<TenantHead> checked = versions.current(tenant);
      CompletableFuture<QueryVector> early =
          request.needsEmbedding() && versions.embeddedTextLastTime(tenant) ? embed() : null;
      return checked.thenCompose(
          head -> {
            versionCheckNanos = System.nanoTime() - startedAt;
            if (!request.needsEmbedding() || !head.embedsText()) {
              return rankAt(head, null);
            }
            return (early != null ? early : embed())
                .thenCompose(embedded -> rankAt(head, embedded));
          });
    }

    private CompletableFuture<QueryVector> embed() {
      long from = System.nanoTime();
      return embedders
          .get()
          .thenCompose(
              embedder ->
                  embedder
                      .embedQuery(requireNonNull(request.query()))
                      .thenApply(
                          values -> {
                            embedNanos = System.nanoTime() - from;
                            return new QueryVector(embedder.identity(), values);
                          }));
    }

    private CompletableFuture<SearchResponse> rankAt(
        TenantHead head, @Nullable QueryVector embedded) {
      if (head.generation() == null) {
        return CompletableFuture.completedFuture(response(head, List.of(), 0, 0));
      }
      return index
          .lease(head)
          .thenApplyAsync(
              snapshot -> {
                try (snapshot) {
                  return rank(snapshot, embedded);
                }
              },
              searchThreads);
    }

    private SearchResponse rank(IndexSnapshot snapshot, @Nullable QueryVector embedded) {
      long from = System.nanoTime();
      Generation generation = snapshot.head().generation();
      if (generation == null) {
        return response(snapshot.head(), List.of(), 0, 0);
      }
      float[] vector =
          request.mode() == Mode.KEYWORD ? null : vector(generation.recipe(), embedded);
      String text = request.mode() == Mode.VECTOR ? null : request.query();
      Retrieval retrieval = snapshot.retrieve(reader, request.filter(), text, vector);
      List<Ranking.Ranked> page =
          Ranking.page(
              retrieval,
              request,
              vector == null ? Mode.KEYWORD : text == null ? Mode.VECTOR : Mode.HYBRID);
      long rankedAt = System.nanoTime();
      List<SearchResponse.Hit> hits = new ArrayList<>(page.size());
      long[] chunks = new long[page.size()];
      Arrays.setAll(chunks, i -> page.get(i).chunk());
      for (Passage passage : retrieval.passages(chunks)) {
        hits.add(new SearchResponse.Hit(passage, page.get(hits.size()).scores()));
      }
      return response(snapshot.head(), hits, rankedAt - from, System.nanoTime() - rankedAt);
    }

    private float @Nullable [] vector(Recipe recipe, @Nullable QueryVector embedded) {
      if (request.vector() != null) {
        return recipe.prepare(request.vector());
      }
      if (embedded != null) {
        recipe.requireModel(tenant, embedded.model());
        return recipe.prepare(embedded.values());
      }
      if (request.mode() != null) {
        throw GannetException.invalid(
            "vector",
            "is required in this mode, because tenant `" + tenant + "` has no embedding model.");
      }
      return null;
    }

    private SearchResponse response(
        TenantHead head, List<SearchResponse.Hit> hits, long retrieveNanos, long fetchNanos) {
      return new SearchResponse(
          head.version(),
          hits,
          new SearchResponse.Timings(
              versionCheckNanos,
              embedNanos,
              retrieveNanos,
              fetchNanos,
              System.nanoTime() - startedAt));
    }
  }
}
