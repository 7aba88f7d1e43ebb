package dev.gannet.index.lexical;

import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.TermsEnum;
import org.jspecify.annotations.Nullable;

/**
 * One keyword query against one segment.
 *
 * <p>It goes a term at a time, rarest first, and drops hidden chunks before scoring them. No term
 * adds more than its weight, so once the remaining weights cannot lift a new chunk into the
 * results, the remaining terms are only looked up for the candidates (MaxScore, Turtle and Flood
 * 1995). If a very long list would have to be read whole, {@link BlockMaxSearch} takes over. Both
 * are exact.
 */
public final class KeywordSearch {
  /** Jumping to one chunk in a postings list costs about as much as reading this many in order. */
  private static final int POSTINGS_PER_JUMP = 32;

  /** From this length, the blocks that Lucene skips make up for its slower start. */
  private static final int LONG_LIST = 16_384;

  /** Covers the rounding of a sum to a float, so that a tie is never pruned. */
  private static final double SLACK = 1 - 1e-6;

  private final LexicalIndex index;
  private final TermsEnum dictionary;
  private final List<KeywordQuery.Found> terms;
  private final Bm25 bm25;
  private final Scope scope;
  private @Nullable PostingsEnum reused;

  /** The terms are read in the order given, which affects only the speed. */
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
   * The best chunks, best first, packed as by {@link TopScores}.
   *
   * @param floor a score below which chunks may be left out
   */
  public long[] best(int depth, float floor) throws IOException {
    if (terms.isEmpty() || scope.chunkCount() == 0) {
      return new long[0];
    }
    long postings = 0;
    for (KeywordQuery.Found term : terms) {
      postings += term.frequency();
    }
    boolean fewVisible = (long) scope.chunkCount() * terms.size() * POSTINGS_PER_JUMP < postings;
    return (fewVisible ? scoreVisibleChunks(depth) : scoreTerms(depth, floor)).drain();
  }

  /** The scores of these chunks, which must be in rising order. */
  public float[] scores(int[] chunks) throws IOException {
    double[] sums = new double[chunks.length];
    for (KeywordQuery.Found term : terms) {
      PostingsEnum postings = postings(term);
      for (int i = 0; i < chunks.length; i++) {
        sums[i] += Tally.score(postings, term.scorer(), index.norms(), chunks[i]);
      }
    }
    float[] scores = new float[chunks.length];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = (float) sums[i];
    }
    return scores;
  }

  private TopScores scoreTerms(int depth, float floor) throws IOException {
    double[] weightFrom = new double[terms.size() + 1];
    for (int i = terms.size() - 1; i >= 0; i--) {
      weightFrom[i] = weightFrom[i + 1] + terms.get(i).weight();
    }
    Tally tally = Tally.open(index.chunkCount());
    float threshold = floor;
    for (int i = 0; i < terms.size(); i++) {
      KeywordQuery.Found term = terms.get(i);
      // A pass over the candidates is made only if it costs no more than the list that it may
      // spare.
      boolean review = tally.size() <= term.frequency();
      if (review && tally.size() >= depth) {
        threshold = Math.max(threshold, tally.best(depth, threshold).floor());
      }
      double needed = threshold * SLACK;
      if (weightFrom[i] >= needed) {
        if (term.frequency() >= LONG_LIST) {
          return BlockMaxSearch.best(index, terms, bm25, scope, depth, Math.nextDown(threshold));
        }
        tally.addAll(
            postings(term), term.scorer(), index.norms(), scope, needed - weightFrom[i + 1]);
        continue;
      }
      if (review) {
        tally.dropBelow(needed - weightFrom[i]);
      }
      if ((long) tally.size() * POSTINGS_PER_JUMP < term.frequency()) {
        tally.addToEach(postings(term), term.scorer(), index.norms());
      } else {
        tally.addAll(postings(term), term.scorer(), index.norms(), scope, Double.POSITIVE_INFINITY);
      }
    }
    return tally.best(depth, threshold);
  }

  private TopScores scoreVisibleChunks(int depth) throws IOException {
    int[] chunks = new int[scope.chunkCount()];
    for (int i = 0; i < chunks.length; i++) {
      chunks[i] = scope.chunks().nextSetBit(i == 0 ? 0 : chunks[i - 1] + 1);
    }
    float[] scores = scores(chunks);
    TopScores best = new TopScores(depth, chunks.length);
    for (int i = 0; i < chunks.length; i++) {
      if (scores[i] > 0) {
        best.offer(scores[i], chunks[i]);
      }
    }
    return best;
  }

  private PostingsEnum postings(KeywordQuery.Found term) throws IOException {
    dictionary.seekExact(term.term().bytes(), term.state());
    reused = dictionary.postings(reused, PostingsEnum.FREQS);
    return reused;
  }
}
