package dev.gannet.benchmarks.inference;

import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.http.Load;
import dev.gannet.core.Limits;
import dev.gannet.core.Progress;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Reranker;
import dev.gannet.inference.Inference;
import dev.gannet.runtime.Models;
import dev.gannet.runtime.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gannet's models, called from Java. */
final class InProcess implements Contender, AutoCloseable {
  private static final String TENANT = "benchmark";

  private final String name;
  private final Texts texts;
  private final Models models;
  private final Embedder embedder;
  private final Reranker reranker;

  InProcess(String name, Map<Setting, String> settings, Texts texts, Progress downloads) {
    this.name = name;
    this.texts = texts;
    models = new Models(Workspace.settings(Path.of(""), settings), downloads);
    try {
      embedder = Futures.await(models.embedder());
      reranker = Futures.await(models.reranker());
    } catch (GannetException e) {
      models.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return name;
  }

  Inference inference() {
    return models.inference();
  }

  @Override
  public Load time(Work work, int callers, int count, double seconds) throws IOException {
    return Load.closed(
            callers, seconds, () -> number -> Futures.await(call(work, number * count, count)))
        .times(count);
  }

  /** Each text's vector or logit, asked for all at once or one by one. */
  List<float[]> results(Work work, int count, boolean together) {
    Stream<CompletableFuture<float[]>> calls =
        IntStream.range(0, count).mapToObj(number -> call(work, number, 1));
    return (together ? calls.toList().stream() : calls).map(Futures::await).toList();
  }

  /** One request, so that its texts reach the queue together and fill whole batches. */
  List<float[]> embedAtOnce(int passages) {
    return Futures.await(
            embedder.embed(
                TENANT, texts.passages().subList(0, passages), Embedder.Use.PASSAGE, true))
        .vectors();
  }

  /** The models and the length of the texts, for a report. */
  String setting() {
    return String.format(
        Locale.ROOT,
        "%s and %s. Queries have %.0f tokens on average, and passages %.0f.",
        embedder.identity().name(),
        reranker.name(),
        meanTokens(Work.QUERY),
        meanTokens(Work.PASSAGE));
  }

  private double meanTokens(Work work) {
    return (work == Work.QUERY ? texts.queries() : texts.passages())
        .stream()
            .limit(1000)
            .mapToInt(text -> embedder.tokenizer().tokenStarts(text).length)
            .average()
            .orElseThrow();
  }

  private CompletableFuture<float[]> call(Work work, int first, int count) {
    return switch (work) {
      case QUERY -> embedder.embedQuery(TENANT, texts.query(first));
      case PASSAGE -> embedder.embedPassage(TENANT, texts.passage(first));
      case PAIR ->
          reranker.score(
              TENANT,
              texts.query(first),
              IntStream.range(first, first + count).mapToObj(texts::passage).toList(),
              Limits.RERANK_TOKENS);
    };
  }

  @Override
  public void close() {
    models.close();
  }
}
