package dev.gannet.index.lexical;

import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.util.BytesRef;

/**
 * BM25 on a tenant's statistics, not a segment's, so that compaction changes no score.
 *
 * <p>A score must not confirm a word in a hidden document. So a rare term's frequency is counted
 * among the reader's own chunks, and every tenant-wide figure is rounded to a power of two.
 */
public final class Bm25 extends BM25Similarity {
  /** A term in fewer live chunks than this is counted for each reader. */
  static final int RARE = 1000;

  private static final int FEWEST_CHUNKS = 32;
  private static final CollectionStatistics UNUSED_COLLECTION =
      new CollectionStatistics(LexicalWriter.TEXT, 1, 1, 1, 1);
  private static final TermStatistics UNUSED_TERM = new TermStatistics(new BytesRef("_"), 1, 1);

  private final double chunks;
  private final float averageLength;

  public Bm25(long liveChunks, long liveLength) {
    chunks = Long.highestOneBit(Math.max(FEWEST_CHUNKS, liveChunks) * 2 - 1);
    averageLength =
        (float) nearestPowerOfTwo(Math.max(1, (double) liveLength / Math.max(1, liveChunks)));
  }

  float weightOfRare(long visibleChunks) {
    return inverseFrequency((double) visibleChunks);
  }

  float weightOfCommon(long liveChunks) {
    return inverseFrequency(nearestPowerOfTwo((double) liveChunks));
  }

  SimScorer scorer(float weight) {
    return scorer(weight, UNUSED_COLLECTION, UNUSED_TERM);
  }

  private float inverseFrequency(double frequency) {
    return (float) Math.log1p((chunks - frequency + 0.5) / (frequency + 0.5));
  }

  private static double nearestPowerOfTwo(double value) {
    return Math.scalb(1.0, Math.getExponent(value * Math.sqrt(2)));
  }

  /** Lucene asks with one segment's figures; the real weight arrives as the term's boost. */
  @Override
  protected float idf(long documentFrequency, long documentCount) {
    return 1;
  }

  @Override
  protected float avgFieldLength(CollectionStatistics segment) {
    return averageLength;
  }
}
