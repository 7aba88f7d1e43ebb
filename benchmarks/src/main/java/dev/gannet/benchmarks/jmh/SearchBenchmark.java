package dev.gannet.benchmarks.jmh;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.LoadedEngine;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.core.Progress;
import dev.gannet.core.access.Principals;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.index.Passage;
import dev.gannet.core.index.Retrieval;
import dev.gannet.core.search.Ranking;
import dev.gannet.core.search.SearchRequest;
import dev.gannet.core.search.SearchRequest.Mode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The stages of a search over 30,000 documents, on the engine's own snapshot. */
public class SearchBenchmark extends Microbenchmark {
  private static final Principals STAFF = Principals.of(null, Corpus.Reader.ALL.groups());

  private Workspace workspace;
  private Corpus corpus;
  private IndexSnapshot snapshot;
  private Retrieval replay;
  private SearchRequest request;
  private int next;

  @Setup
  public void load() throws IOException {
    workspace = new Workspace();
    corpus = new Synthetic().corpus(30_000);
    snapshot = LoadedEngine.snapshot(corpus, workspace, Progress.NONE);
    request = SearchRequest.builder().query("replayed").build();
    replay = new Replay(retrieve());
  }

  @TearDown
  public void close() {
    workspace.close();
  }

  @Benchmark
  public List<Retrieval.Match> bm25() {
    return snapshot
        .retrieve(STAFF, null, corpus.queries().get(next++ % corpus.queries().size()), null)
        .byKeywords(10);
  }

  /**
   * A reader of 50 groups who is new each time, so that the bitmap is built and not found cached.
   */
  @Benchmark
  public Retrieval bitmapOfNewReader() {
    return snapshot.retrieve(
        Principals.of("user" + next++, Corpus.Reader.SOME.groups()), null, null, null);
  }

  @Benchmark
  public Retrieval bitmapOfKnownReader() {
    return snapshot.retrieve(STAFF, null, null, null);
  }

  @Benchmark
  public List<Ranking.Ranked> fusion() {
    return Ranking.page(replay, request, Mode.HYBRID);
  }

  @Benchmark
  public List<Ranking.Ranked> hybrid() {
    return Ranking.page(retrieve(), request, Mode.HYBRID);
  }

  private Retrieval retrieve() {
    int query = next++ % corpus.queries().size();
    return snapshot.retrieve(
        STAFF, null, corpus.queries().get(query), corpus.vectors().queries()[query]);
  }

  /** Repeats one query's two lists, so that what remains is scoring their union and fusing it. */
  private record Replay(Retrieval real, List<Match> keyword, List<Match> vector)
      implements Retrieval {
    Replay(Retrieval real) {
      this(real, real.byKeywords(50), real.byVector(50, new Effort(0, false)));
    }

    @Override
    public List<Match> byKeywords(int depth) {
      return keyword;
    }

    @Override
    public List<Match> byVector(int depth, Effort effort) {
      return vector;
    }

    @Override
    public Map<Long, Integer> exactMatches() {
      return real.exactMatches();
    }

    @Override
    public float[] keywordScores(long[] chunks) {
      return real.keywordScores(chunks);
    }

    @Override
    public float[] similarities(long[] chunks) {
      return real.similarities(chunks);
    }

    @Override
    public int compareIds(long chunk, long other) {
      return real.compareIds(chunk, other);
    }

    @Override
    public long documentOf(long chunk) {
      return real.documentOf(chunk);
    }

    @Override
    public List<Passage> passages(long[] chunks) {
      return real.passages(chunks);
    }
  }
}
