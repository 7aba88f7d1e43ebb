package dev.gannet.index.vector;

import java.util.Arrays;
import org.apache.lucene.util.FixedBitSet;

/** The nodes that one walk has met: a bitmap to ask, and a list in order to clear it by. */
final class Visited {
  private long[] bits = new long[0];
  private int[] order = new int[1024];
  private int count;

  void reset(int nodes) {
    for (int i = 0; i < count; i++) {
      bits[order[i] >>> 6] = 0;
    }
    if (bits.length < FixedBitSet.bits2words(nodes)) {
      bits = new long[FixedBitSet.bits2words(nodes)];
    }
    count = 0;
  }

  boolean isNew(int node) {
    return (bits[node >>> 6] & 1L << node) == 0;
  }

  void add(int node) {
    reserve(1);
    order[count] = node;
    count += isNew(node) ? 1 : 0;
    bits[node >>> 6] |= 1L << node;
  }

  /** Adds the node's neighbours, without a branch that would be mispredicted. */
  void addNeighbours(Layer layer, int node) {
    int width = layer.width();
    reserve(width);
    long row = layer.row(node);
    int end = count;
    for (int slot = 0; slot < width; slot++) {
      int neighbour = Layer.neighbour(row, slot);
      if (neighbour == Layer.NO_NODE) {
        break;
      }
      long word = bits[neighbour >>> 6];
      bits[neighbour >>> 6] = word | 1L << neighbour;
      order[end] = neighbour;
      end += (int) (~word >>> neighbour) & 1;
    }
    count = end;
  }

  /** Adds only the neighbours whose bit is set in {@code wanted}. */
  void addNeighbours(Layer layer, int node, long[] wanted) {
    reserve(layer.width());
    long row = layer.row(node);
    int end = count;
    for (int slot = 0; slot < layer.width(); slot++) {
      int neighbour = Layer.neighbour(row, slot);
      if (neighbour == Layer.NO_NODE) {
        break;
      }
      long fresh = wanted[neighbour >>> 6] & ~bits[neighbour >>> 6] & 1L << neighbour;
      bits[neighbour >>> 6] |= fresh;
      order[end] = neighbour;
      end += (int) (fresh >>> neighbour);
    }
    count = end;
  }

  int count() {
    return count;
  }

  /** The nodes in the order met, up to {@link #count}. The next addition may replace the array. */
  int[] order() {
    return order;
  }

  private void reserve(int more) {
    if (count + more > order.length) {
      order = Arrays.copyOf(order, order.length * 2);
    }
  }
}
