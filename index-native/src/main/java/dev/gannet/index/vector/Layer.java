package dev.gannet.index.vector;

import dev.gannet.index.format.Layouts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One layer of an HNSW graph: a row of neighbours for each member, ended early by {@link #NO_NODE}.
 *
 * @param members the nodes on this layer in rising order, or null for the bottom one, which has all
 */
record Layer(int @Nullable [] members, MemorySegment rows) {
  static final int WIDTH = 32;
  static final int ROW_BYTES = WIDTH * Integer.BYTES;
  static final int NO_NODE = -1;

  long rowOffset(int node) {
    return (long) (members == null ? node : Arrays.binarySearch(members, node)) * ROW_BYTES;
  }

  int neighbour(long rowOffset, int slot) {
    return rows.get(Layouts.INT, rowOffset + (long) slot * Integer.BYTES);
  }

  /** Copies a node's neighbours, and returns how many it has. */
  int read(int node, int[] into) {
    MemorySegment.copy(rows, Layouts.INT, rowOffset(node), into, 0, WIDTH);
    int degree = 0;
    while (degree < WIDTH && into[degree] != NO_NODE) {
      degree++;
    }
    return degree;
  }

  void write(int node, int[] neighbours, int degree) {
    long offset = rowOffset(node);
    rows.asSlice(offset, ROW_BYTES).fill((byte) NO_NODE);
    MemorySegment.copy(neighbours, 0, rows, Layouts.INT, offset, degree);
  }
}
