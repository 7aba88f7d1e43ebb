package dev.gannet.index.vector;

import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import org.apache.lucene.util.ArrayUtil;
import org.jspecify.annotations.Nullable;

/**
 * Goes through every visible node, and keeps the estimate of each that its signs do not rule out.
 * Used by one thread.
 */
final class CodeScan {
  /** The first batch has no bar to clear, so batches start small. */
  private static final int SMALLEST_BATCH = 32;

  private static final int LARGEST_BATCH = 512;

  /** So that one scan of a great many near copies does not hold its memory for ever. */
  private static final int MOST_RETAINED = 1 << 16;

  private final int[] batch = new int[LARGEST_BATCH + 2 * Long.SIZE];
  private final float[] scores = new float[batch.length];
  private long[] estimates = new long[0];
  private int size;

  /**
   * Scans, forgetting the last scan.
   *
   * @param sieve null to estimate every node
   * @param ef a node is ruled out if it cannot be among this many best
   * @param floor or if it cannot reach this estimate
   */
  void run(Estimator estimator, @Nullable SignSieve sieve, Scope scope, int ef, float floor) {
    size = 0;
    if (estimates.length > MOST_RETAINED && sieve != null) {
      estimates = new long[0];
    }
    TopScores leaders = new TopScores(sieve == null ? 0 : ef, scope.nodeCount());
    long[] words = scope.nodes().getBits();
    for (int word = 0, wanted = SMALLEST_BATCH;
        word < words.length;
        wanted = Math.min(LARGEST_BATCH, 2 * wanted)) {
      int count = 0;
      for (; word < words.length && count < wanted; word++) {
        count = gather(words[word], word * Long.SIZE, count);
      }
      if (sieve != null) {
        count = sieve.keep(batch, count, Math.max(floor, leaders.floor()));
      }
      estimator.estimate(batch, 0, count, scores);
      estimates = ArrayUtil.grow(estimates, size + count);
      for (int i = 0; i < count; i++) {
        estimates[size++] = TopScores.pack(scores[i], batch[i]);
        leaders.offer(scores[i], batch[i]);
      }
    }
  }

  /** Six at a time, even past the last, since how many bits are set cannot be predicted. */
  private int gather(long word, int first, int from) {
    int end = from + Long.bitCount(word);
    long left = word;
    int at = from;
    do {
      for (int i = 0; i < 6; i++) {
        batch[at + i] = first + Long.numberOfTrailingZeros(left);
        left &= left - 1;
      }
      at += 6;
    } while (at < end);
    return end;
  }

  /** How many nodes the last scan kept. */
  int size() {
    return size;
  }

  /** The best {@code count} of them, best first, packed as by {@link TopScores}. */
  long[] best(int count) {
    TopScores best = new TopScores(count, size);
    // Backwards, since the bar rose as the scan went on.
    for (int i = size - 1; i >= 0; i--) {
      best.offer(TopScores.score(estimates[i]), TopScores.number(estimates[i]));
    }
    return best.drain();
  }
}
