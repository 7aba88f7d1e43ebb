package dev.gannet.index.vector;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.index.format.Layouts;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.rank.Bitmaps;
import java.util.Arrays;
import org.apache.lucene.util.FixedBitSet;

/** Which chunks share each distinct vector. Where none do, chunk and node numbers are the same. */
final class NodeChunks {
  static final int NO_CHUNK = -1;

  private final int nodes;
  private final boolean shared;
  private final int[] nodeOfChunk;
  private final int[] firstChunk;
  private final int[] nextChunk;

  NodeChunks(SegmentFile file, int nodes) {
    this.nodes = nodes;
    shared = file.has(VectorWriter.CHUNK_NODES);
    nodeOfChunk = shared ? file.section(VectorWriter.CHUNK_NODES).toArray(Layouts.INT) : new int[0];
    firstChunk = new int[shared ? nodes : 0];
    nextChunk = new int[nodeOfChunk.length];
    Arrays.fill(firstChunk, NO_CHUNK);
    for (int chunk = nodeOfChunk.length - 1; chunk >= 0; chunk--) {
      nextChunk[chunk] = firstChunk[nodeOfChunk[chunk]];
      firstChunk[nodeOfChunk[chunk]] = chunk;
    }
  }

  int chunkCount() {
    return shared ? nodeOfChunk.length : nodes;
  }

  int nodeOf(int chunk) {
    return shared ? nodeOfChunk[chunk] : chunk;
  }

  int first(int node) {
    return shared ? firstChunk[node] : node;
  }

  /** The next higher chunk with the same vector, or {@link #NO_CHUNK}. */
  int next(int chunk) {
    return shared ? nextChunk[chunk] : NO_CHUNK;
  }

  FixedBitSet nodesOf(FixedBitSet chunks) {
    if (!shared) {
      return chunks;
    }
    FixedBitSet result = new FixedBitSet(nodes);
    for (int chunk = Bitmaps.next(chunks, 0);
        chunk != NO_MORE_DOCS;
        chunk = Bitmaps.next(chunks, chunk + 1)) {
      result.set(nodeOfChunk[chunk]);
    }
    return result;
  }
}
