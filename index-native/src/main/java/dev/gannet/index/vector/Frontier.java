package dev.gannet.index.vector;

import dev.gannet.index.rank.TopScores;
import java.util.Arrays;

/**
 * The best nodes that a walk has met, in one array sorted best first.
 *
 * <p>It keeps {@code ef} visible nodes, and every hidden node that beats the worst of them: those
 * are never results, but the way to a result may lead through them. An entry packs the score, the
 * node and two flags into a long, so that inserting is a search and one copy.
 */
final class Frontier {
  private static final long EXPANDED = 1;
  private static final long HIDDEN = 2;
  private static final int FLAG_BITS = 2;
  private static final int FLAGS = (1 << FLAG_BITS) - 1;

  private long[] entries = new long[256];
  private int size;
  private int visible;
  private int ef;
  private int cursor;
  private float floor;

  void reset(int newEf) {
    size = 0;
    visible = 0;
    cursor = 0;
    ef = newEf;
    floor = Float.NEGATIVE_INFINITY;
  }

  /** The score that a node must beat to be inserted. */
  float floor() {
    return floor;
  }

  void insert(float score, int node, boolean hidden) {
    // Packing inverts the number, so these ones leave both flags clear.
    long entry = TopScores.pack(score, node << FLAG_BITS | FLAGS) | (hidden ? HIDDEN : 0);
    int position = 0;
    for (int length = size; length > 0; ) {
      int half = length >>> 1;
      // Arithmetic, because the compiler would make a branch of a comparison.
      position += (length - half) & (int) (((entry >> 1) - (entries[position + half] >> 1)) >> 63);
      length = half;
    }
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, size * 2);
    }
    System.arraycopy(entries, position, entries, position + 1, size - position);
    entries[position] = entry;
    size++;
    cursor = Math.min(cursor, position);
    if (!hidden && ++visible >= ef) {
      trim();
    }
  }

  private void trim() {
    if (visible > ef) {
      size--;
      visible--;
    }
    while ((entries[size - 1] & HIDDEN) != 0) {
      size--;
    }
    floor = TopScores.score(entries[size - 1]);
  }

  /** Marks the best nodes not yet expanded, copies them, and returns how many there were. */
  int expandNext(int[] into, int most) {
    int count = 0;
    for (; cursor < size && count < most; cursor++) {
      into[count] = node(entries[cursor]);
      count += (int) (~entries[cursor] & EXPANDED);
      entries[cursor] |= EXPANDED;
    }
    return count;
  }

  /** The score at a place counted from 0, or minus infinity if there are too few entries. */
  float scoreAt(int place) {
    return place < size ? TopScores.score(entries[place]) : Float.NEGATIVE_INFINITY;
  }

  int size() {
    return size;
  }

  int visible() {
    return visible;
  }

  /** The visible nodes, best first, packed as by {@link TopScores}. */
  long[] results() {
    long[] results = new long[visible];
    for (int i = 0, found = 0; found < visible; i++) {
      if ((entries[i] & HIDDEN) == 0) {
        results[found++] = TopScores.pack(TopScores.score(entries[i]), node(entries[i]));
      }
    }
    return results;
  }

  private static int node(long entry) {
    return TopScores.number(entry) >>> FLAG_BITS;
  }
}
