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

  boolean admits(float score) {
    return score > floor;
  }

  void insert(float score, int node, boolean hidden) {
    // Packing inverts the number, so these ones leave both flags clear.
    long entry = TopScores.pack(score, node << FLAG_BITS | FLAGS) | (hidden ? HIDDEN : 0);
    int position = 0;
    for (int length = size; length > 0; ) {
      int half = length >>> 1;
      position += entries[position + half] > entry ? length - half : 0;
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

  /** Marks the best node not yet expanded and returns it, or {@link Layer#NO_NODE}. */
  int expandNext() {
    int node = peekNext();
    if (node != Layer.NO_NODE) {
      entries[cursor] |= EXPANDED;
    }
    return node;
  }

  int peekNext() {
    while (cursor < size && (entries[cursor] & EXPANDED) != 0) {
      cursor++;
    }
    return cursor < size ? node(entries[cursor]) : Layer.NO_NODE;
  }

  int best() {
    return node(entries[0]);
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
