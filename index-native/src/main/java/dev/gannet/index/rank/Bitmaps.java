package dev.gannet.index.rank;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import org.apache.lucene.util.FixedBitSet;

/** The two operations that Lucene's bit set lacks. */
public final class Bitmaps {
  private Bitmaps() {}

  public static FixedBitSet full(int size) {
    FixedBitSet bits = new FixedBitSet(size);
    if (size > 0) {
      bits.set(0, size);
    }
    return bits;
  }

  /** The first set bit from {@code from} on, which may be past the end, or {@code NO_MORE_DOCS}. */
  public static int next(FixedBitSet bits, int from) {
    return from < bits.length() ? bits.nextSetBit(from) : NO_MORE_DOCS;
  }
}
