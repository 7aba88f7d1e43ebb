package dev.gannet.index.rank;

import org.apache.lucene.util.FixedBitSet;

/**
 * The part of a segment that one query may see. Its bitmaps are shared, and never change.
 *
 * @param nodes the vectors that at least one of the chunks has
 */
public record Scope(FixedBitSet chunks, int chunkCount, FixedBitSet nodes, int nodeCount) {

  public boolean isWhole() {
    return chunkCount == chunks.length();
  }
}
