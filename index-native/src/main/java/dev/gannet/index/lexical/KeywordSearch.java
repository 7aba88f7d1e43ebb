package dev.gannet.index.lexical;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.Limits;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;

/** One keyword query against one segment. */
public final class KeywordSearch {
  /** Jumping to one chunk in a postings list costs about as much as reading this many in order. */
  private static final int POSTINGS_PER_JUMP = 8;

  /** Lucene's scorer takes longer to set up than scoring this many chunks one by one. */
  private static final int FEW_CHUNKS = 64;

  private final LexicalIndex index;
  private final TermsEnum dictionary;
  private final List<KeywordQuery.Found> terms;
  private final Bm25 bm25;
  private final Scope scope;

  static {
    // A query has no more terms than bytes.
    IndexSearcher.setMaxClauseCount(
        Math.max(IndexSearcher.getMaxClauseCount(), Limits.QUERY_BYTES));
  }

  KeywordSearch(
      LexicalIndex index,
      TermsEnum dictionary,
      List<KeywordQuery.Found> terms,
      Bm25 bm25,
      Scope scope) {
    this.index = index;
    this.dictionary = dictionary;
    this.terms = terms;
    this.bm25 = bm25;
    this.scope = scope;
  }

  /**
   * The best chunks that score at least {@code floor}, best first, packed as by {@link TopScores}.
   */
  public long[] best(int depth, float floor) throws IOException {
    if (terms.isEmpty() || scope.chunkCount() == 0) {
      return new long[0];
    }
    TopScores best = new TopScores(depth, scope.chunkCount());
    long postings = terms.stream().mapToLong(KeywordQuery.Found::frequency).sum();
    if (scope.chunkCount() <= FEW_CHUNKS
        || (long) scope.chunkCount() * terms.size() * POSTINGS_PER_JUMP < postings) {
      scoreVisibleChunks(best);
    } else {
      scorePostings(best, floor);
    }
    return best.drain();
  }

  /** The scores of these chunks, which must be in rising order. */
  public float[] scores(int[] chunks) throws IOException {
    // Summed in doubles like Lucene, so that the order of the terms does not show in a score.
    double[] sums = new double[chunks.length];
    PostingsEnum postings = null;
    for (KeywordQuery.Found found : terms) {
      dictionary.seekExact(found.term().bytes(), found.state());
      postings = dictionary.postings(postings, PostingsEnum.FREQS);
      NumericDocValues norms = index.leaf().getNormValues(LexicalWriter.TEXT);
      for (int i = 0; i < chunks.length; i++) {
        int at = postings.docID() < chunks[i] ? postings.advance(chunks[i]) : postings.docID();
        if (at == chunks[i] && norms.advanceExact(at)) {
          sums[i] += found.scorer().score((float) postings.freq(), norms.longValue());
        }
      }
    }
    float[] scores = new float[chunks.length];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = (float) sums[i];
    }
    return scores;
  }

  private void scoreVisibleChunks(TopScores best) throws IOException {
    int[] chunks = new int[scope.chunkCount()];
    for (int i = 0; i < chunks.length; i++) {
      chunks[i] = scope.chunks().nextSetBit(i == 0 ? 0 : chunks[i - 1] + 1);
    }
    float[] scores = scores(chunks);
    for (int i = 0; i < chunks.length; i++) {
      if (scores[i] > 0) {
        best.offer(scores[i], chunks[i]);
      }
    }
  }

  private void scorePostings(TopScores best, float floor) throws IOException {
    IndexSearcher searcher = new IndexSearcher(index.leaf());
    searcher.setQueryCache(null);
    searcher.setSimilarity(bm25);
    BooleanQuery.Builder anyTerm = new BooleanQuery.Builder();
    for (KeywordQuery.Found found : terms) {
      TermStates states =
          new TermStates(
              searcher.getTopReaderContext(),
              found.state(),
              0,
              found.frequency(),
              found.frequency());
      anyTerm.add(
          new BoostQuery(new TermQuery(found.term(), states), found.weight()),
          BooleanClause.Occur.SHOULD);
    }
    BulkScorer scorer =
        searcher
            .createWeight(anyTerm.build(), ScoreMode.TOP_SCORES, 1)
            .bulkScorer(searcher.getLeafContexts().getFirst());
    if (scorer != null) {
      Bits accepted = scope.isWhole() ? null : scope.chunks();
      scorer.score(new Collector(best, floor), accepted, 0, index.chunkCount());
    }
  }

  /** Tells Lucene which scores can still matter, so that it skips whole blocks. */
  private static final class Collector implements LeafCollector {
    private final TopScores best;
    private float floor;
    private @Nullable Scorable scorer;

    Collector(TopScores best, float floor) {
      this.best = best;
      this.floor = floor;
    }

    @Override
    public void setScorer(Scorable current) throws IOException {
      scorer = current;
      if (floor > 0) {
        current.setMinCompetitiveScore(floor);
      }
    }

    @Override
    public void collect(int chunk) throws IOException {
      Scorable current = requireNonNull(scorer);
      // Chunks come in rising order, so a later tie loses.
      if (best.offer(current.score(), chunk) && best.floor() > 0 && best.floor() >= floor) {
        floor = Math.nextUp(best.floor());
        current.setMinCompetitiveScore(floor);
      }
    }
  }
}
