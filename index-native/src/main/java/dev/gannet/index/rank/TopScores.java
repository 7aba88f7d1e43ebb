package dev.gannet.index.rank;

import org.apache.lucene.util.LongHeap;
import org.apache.lucene.util.NumericUtils;

/**
 * Keeps the best few of many scored numbers, each packed in a long. A tie goes to the lower number.
 */
public final class TopScores {
  private final int capacity;
  private final LongHeap heap;
  private float floor = Float.NEGATIVE_INFINITY;

  /** {@code candidates} bounds how many will be offered, so that a huge depth costs nothing. */
  public TopScores(int depth, int candidates) {
    capacity = Math.max(1, Math.min(depth, candidates));
    heap = new LongHeap(capacity);
  }

  /** A value that sorts by score, and then by descending number. */
  public static long pack(float score, int number) {
    return (long) NumericUtils.floatToSortableInt(score) << 32 | (Integer.MAX_VALUE - number);
  }

  public static float score(long packed) {
    return NumericUtils.sortableIntToFloat((int) (packed >> 32));
  }

  public static int number(long packed) {
    return Integer.MAX_VALUE - (int) packed;
  }

  /** Returns whether it is among the best so far. */
  public boolean offer(float score, int number) {
    if (score < floor || !heap.insertWithOverflow(pack(score, number))) {
      return false;
    }
    if (heap.size() == capacity) {
      floor = score(heap.top());
    }
    return true;
  }

  /** The score below which nothing gets in; minus infinity until it is full. */
  public float floor() {
    return floor;
  }

  /** Empties it, best first. */
  public long[] drain() {
    long[] best = new long[heap.size()];
    for (int i = best.length - 1; i >= 0; i--) {
      best[i] = heap.pop();
    }
    return best;
  }
}
