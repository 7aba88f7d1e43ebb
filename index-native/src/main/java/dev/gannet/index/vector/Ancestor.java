package dev.gannet.index.vector;

import org.jspecify.annotations.Nullable;

/**
 * The largest of the segments being merged, whose graph the merge starts from.
 *
 * @param newChunks the number that each of its chunks has in the merger, or -1
 */
public record Ancestor(VectorIndex index, int[] newChunks) {
  @Nullable Inheritance inheritance(int[] chunkNodes) {
    return index.bequeath(
        chunk -> newChunks[chunk] < 0 ? Layer.NO_NODE : chunkNodes[newChunks[chunk]]);
  }
}
