package dev.gannet.index.vector;

import dev.gannet.index.format.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One layer of a graph: a row of neighbours for each member, ended early by {@link #NO_NODE}.
 *
 * @param members the nodes on this layer in rising order, or null for the bottom one, which has all
 * @param width {@link #WIDTH}, or more while it is being built
 */
record Layer(int @Nullable [] members, MemorySegment rows, int width) {
  static final int WIDTH = 32;
  static final int NO_NODE = -1;

  static Layer empty(int @Nullable [] members, int size, int width, Arena arena) {
    return new Layer(
        members,
        HotMemory.allocate((long) size * width * Integer.BYTES, arena).fill((byte) NO_NODE),
        width);
  }

  int size() {
    return (int) (rows.byteSize() / Integer.BYTES / width);
  }

  long row(int node) {
    return rows.address()
        + (long) (members == null ? node : Arrays.binarySearch(members, node))
            * width
            * Integer.BYTES;
  }

  static int neighbour(long row, int slot) {
    return Raw.getInt(row + (long) slot * Integer.BYTES);
  }

  /** For the bottom layer only; see {@link Raw#touchRows}. */
  int touch(int[] nodes, int from, int to) {
    return Raw.touchRows(rows.address(), width * Integer.BYTES, nodes, from, to);
  }

  /** Copies a node's neighbours, and returns how many it has. */
  int read(int node, int[] into) {
    long row = row(node);
    int degree = 0;
    while (degree < width && (into[degree] = neighbour(row, degree)) != NO_NODE) {
      degree++;
    }
    return degree;
  }

  void write(int node, int[] neighbours, int degree) {
    long row = row(node);
    for (int slot = 0; slot < width; slot++) {
      Raw.MEMORY.set(
          Layouts.INT,
          row + (long) slot * Integer.BYTES,
          slot < degree ? neighbours[slot] : NO_NODE);
    }
  }

  /** Adds a neighbour unless the node has it. Returns false if the row is full. */
  boolean append(int node, int neighbour) {
    long row = row(node);
    for (int slot = 0; slot < width; slot++) {
      int present = neighbour(row, slot);
      if (present == NO_NODE || present == neighbour) {
        Raw.MEMORY.set(Layouts.INT, row + (long) slot * Integer.BYTES, neighbour);
        return true;
      }
    }
    return false;
  }

  boolean has(int node, int nodes) {
    return node >= 0
        && node < nodes
        && (members == null || Arrays.binarySearch(members, node) >= 0);
  }
}
