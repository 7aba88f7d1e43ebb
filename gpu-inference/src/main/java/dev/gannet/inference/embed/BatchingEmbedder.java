package dev.gannet.inference.embed;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.core.telemetry.Counter;
import dev.gannet.inference.batch.BatchModel;
import dev.gannet.inference.batch.Batcher;
import dev.gannet.inference.batch.Lane;
import dev.gannet.inference.batch.Work;
import dev.gannet.inference.model.Prefixes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Embeds through a {@link Batcher}, with the model's prefixes and a cache of query vectors. */
public final class BatchingEmbedder<I> implements Embedder {
  /** A call this small is most likely a query that its sender will search with. */
  private static final int MOST_URGENT_TOKENS = 512;

  private static final int CACHE_ENTRY_BYTES = 160;
  private static final Counter CACHE =
      new Counter("gannet_query_vector_cache_total", "Look-ups of a query's vector.", "result");

  private final TextModel<I> model;
  private final Prefixes prefixes;
  private final Batcher batcher;
  private final Identity identity;
  private final Tokenizer tokenizer;
  private final @Nullable Cache<Query, float[]> cache;

  /** With its tenant, or a quick answer would tell one tenant what another had searched for. */
  private record Query(String tenant, String text) {}

  public BatchingEmbedder(TextModel<I> model, Prefixes prefixes, Batcher batcher, long cacheBytes) {
    this.model = model;
    this.prefixes = prefixes;
    this.batcher = batcher;
    Identity plain = model.identity();
    identity = new Identity(plain.name(), prefixes.digest(plain.digest()), plain.dimensions());
    Tokenizer whole = model.tokenizer();
    tokenizer =
        Tokenizer.of(
            whole.tokenLimit() - whole.tokenStarts(prefixes.passage()).length, whole::tokenStarts);
    if (tokenizer.tokenLimit() < whole.tokenLimit() / 2) {
      throw new GannetException(
          ErrorCode.INVALID_SETTING, "`passage_prefix` takes over half of the model's tokens.");
    }
    cache =
        cacheBytes == 0
            ? null
            : Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .weigher(
                    (Query query, float[] vector) ->
                        CACHE_ENTRY_BYTES + 2 * query.text().length() + Float.BYTES * vector.length)
                .build();
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public Tokenizer tokenizer() {
    return tokenizer;
  }

  @Override
  public CompletableFuture<float[]> embedQuery(String tenant, String text) {
    Query query = new Query(tenant, text);
    float[] known = cache == null ? null : cache.getIfPresent(query);
    CACHE.add(1, known == null ? "miss" : "hit");
    if (known != null) {
      return CompletableFuture.completedFuture(known.clone());
    }
    return submit(
        tenant,
        Lane.QUERY,
        List.of(text),
        Use.QUERY,
        true,
        embedded -> {
          float[] vector = embedded.vectors().getFirst();
          if (cache != null) {
            cache.put(query, vector.clone());
          }
          return vector;
        });
  }

  @Override
  public CompletableFuture<float[]> embedPassage(String tenant, String text) {
    return submit(
        tenant,
        Lane.INGESTION,
        List.of(text),
        Use.PASSAGE,
        true,
        embedded -> embedded.vectors().getFirst());
  }

  @Override
  public CompletableFuture<Embeddings> embed(
      String tenant, List<String> texts, Use use, boolean truncate) {
    Lane lane = estimate(texts) <= MOST_URGENT_TOKENS ? Lane.QUERY : Lane.BULK;
    return submit(tenant, lane, texts, use, truncate, embedded -> embedded);
  }

  private <R> CompletableFuture<R> submit(
      String tenant,
      Lane lane,
      List<String> texts,
      Use use,
      boolean truncate,
      Function<Embeddings, R> result) {
    BatchModel<I> runner = model.runner(lane);
    return batcher.submit(
        tenant,
        lane,
        new Work<>(
            runner,
            texts.size(),
            estimate(texts),
            text -> List.of(read(texts, text, use, truncate)),
            results -> result.apply(embeddings(runner, results))));
  }

  private I read(List<String> texts, int index, Use use, boolean truncate) {
    TextModel.Read<I> read = model.read(prefixes.before(use) + texts.get(index));
    if (!read.whole() && !truncate) {
      throw GannetException.invalid(
          "input[" + index + "]",
          "is longer than the "
              + tokenizer.tokenLimit()
              + " tokens that `"
              + identity.name()
              + "` reads. Split it, or send `\"truncate\": true`.");
    }
    return read.input();
  }

  private Embeddings embeddings(BatchModel<I> runner, List<Work.Result<I>> results) {
    List<float[]> vectors = new ArrayList<>(results.size());
    int tokens = 0;
    for (Work.Result<I> text : results) {
      vectors.add(model.vector(text.rows()[0]));
      tokens += runner.length(text.inputs().getFirst());
    }
    return new Embeddings(vectors, tokens);
  }

  private long estimate(List<String> texts) {
    long tokens = 0;
    for (String text : texts) {
      tokens += Batcher.estimate(text, tokenizer.tokenLimit());
    }
    return tokens;
  }
}
