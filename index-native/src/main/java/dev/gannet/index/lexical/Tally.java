package dev.gannet.index.lexical;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.DocAndFloatFeatureBuffer;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.FixedBitSet;

/**
 * The partial BM25 scores of one query's candidates. Each thread keeps one. Scores are summed in
 * doubles, like Lucene's, so that the order of the terms does not show in them.
 */
final class Tally {
  private static final ThreadLocal<Tally> OF_THREAD = ThreadLocal.withInitial(Tally::new);

  private final DocAndFloatFeatureBuffer block = new DocAndFloatFeatureBuffer();
  private long[] members = new long[0];

  /** Where each member is in {@link #chunks} and {@link #sums}; meaningless for other chunks. */
  private int[] places = new int[0];

  private int[] chunks = new int[1024];
  private double[] sums = new double[1024];
  private int size;

  /** This thread's, emptied. */
  static Tally open(int chunkCount) {
    Tally tally = OF_THREAD.get();
    for (int i = 0; i < tally.size; i++) {
      tally.members[tally.chunks[i] >>> 6] = 0;
    }
    tally.size = 0;
    if (tally.places.length < chunkCount) {
      tally.members = new long[FixedBitSet.bits2words(chunkCount)];
      tally.places = new int[chunkCount];
    }
    return tally;
  }

  int size() {
    return size;
  }

  /**
   * Reads all of a term's postings. A visible chunk joins the candidates if it scores at least
   * {@code least}.
   */
  void addAll(
      PostingsEnum postings, Similarity.SimScorer scorer, byte[] norms, Scope scope, double least)
      throws IOException {
    postings.nextDoc();
    for (postings.nextPostings(NO_MORE_DOCS, block);
        block.size > 0;
        postings.nextPostings(NO_MORE_DOCS, block)) {
      if (least == Double.POSITIVE_INFINITY) {
        keepOnly(members);
      } else if (!scope.isWhole()) {
        keepOnly(scope.chunks().getBits());
      }
      addBlock(scorer, norms, least);
    }
  }

  /** Jumps through a term's postings to each candidate. */
  void addToEach(PostingsEnum postings, Similarity.SimScorer scorer, byte[] norms)
      throws IOException {
    int[] rising = Arrays.copyOf(chunks, size);
    Arrays.sort(rising);
    for (int chunk : rising) {
      sums[places[chunk]] += score(postings, scorer, norms, chunk);
    }
  }

  /** A term's share of a chunk's score. Calls on one postings list must be in rising order. */
  static float score(PostingsEnum postings, Similarity.SimScorer scorer, byte[] norms, int chunk)
      throws IOException {
    int at = postings.docID() < chunk ? postings.advance(chunk) : postings.docID();
    return at == chunk ? scorer.score((float) postings.freq(), norms[chunk]) : 0;
  }

  void dropBelow(double least) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      int chunk = chunks[i];
      if (sums[i] >= least) {
        places[chunk] = kept;
        chunks[kept] = chunk;
        sums[kept++] = sums[i];
      } else {
        members[chunk >>> 6] &= ~(1L << chunk);
      }
    }
    size = kept;
  }

  /** The best so far, leaving out those below {@code floor}. */
  TopScores best(int depth, float floor) {
    TopScores best = new TopScores(depth, size + 1);
    for (int i = 0; i < size; i++) {
      if ((float) sums[i] >= floor) {
        best.offer((float) sums[i], chunks[i]);
      }
    }
    return best;
  }

  /** Without a branch, since which chunks pass cannot be predicted. */
  private void keepOnly(long[] wanted) {
    int[] docs = block.docs;
    float[] frequencies = block.features;
    int kept = 0;
    for (int i = 0; i < block.size; i++) {
      int chunk = docs[i];
      docs[kept] = chunk;
      frequencies[kept] = frequencies[i];
      kept += (int) (wanted[chunk >>> 6] >>> chunk) & 1;
    }
    block.size = kept;
  }

  private void addBlock(Similarity.SimScorer scorer, byte[] norms, double least) {
    if (size + block.size >= chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * (size + block.size));
      sums = Arrays.copyOf(sums, chunks.length);
    }
    int[] docs = block.docs;
    float[] scores = block.features;
    for (int i = 0; i < block.size; i++) {
      scores[i] = scorer.score(scores[i], norms[docs[i]]);
    }
    for (int i = 0; i < block.size; i++) {
      int chunk = docs[i];
      if ((members[chunk >>> 6] & 1L << chunk) != 0) {
        sums[places[chunk]] += scores[i];
      } else if (scores[i] >= least) {
        members[chunk >>> 6] |= 1L << chunk;
        places[chunk] = size;
        chunks[size] = chunk;
        sums[size++] = scores[i];
      }
    }
  }
}
