package dev.gannet.index.vector;

import java.util.Arrays;
import org.apache.lucene.util.LongHeap;
import org.apache.lucene.util.NumericUtils;

/**
 * The edges that a walk has estimated and not yet followed, best first.
 *
 * <p>Most are never followed, so they are not sorted. Each row's 32 stay where the kernel wrote
 * them, and a heap holds only the best that is left of each row.
 */
final class Leads {
  private static final int EDGE_BITS = Layer.WIDTH - 1;

  /** The key above the row's number, inverted so that the best comes first. */
  private final LongHeap heap = new LongHeap(256);

  private int[] keys = new int[256 * Layer.WIDTH];
  private long[] rows = new long[256];
  private int count;

  /** An integer that sorts as the estimate does, with the edge's number in its lowest bits. */
  static int key(float estimate, int edge) {
    return (NumericUtils.floatToSortableInt(estimate) & ~EDGE_BITS) | edge;
  }

  void clear() {
    heap.clear();
    count = 0;
  }

  /** Adds the edges of a node whose own closeness is given. */
  void add(long row, float closeness, EdgeEstimator estimator) {
    if (count == rows.length) {
      rows = Arrays.copyOf(rows, count * 2);
      keys = Arrays.copyOf(keys, rows.length * Layer.WIDTH);
    }
    rows[count] = row;
    heap.push(
        ~((long) estimator.writeKeys(row, closeness, keys, count * Layer.WIDTH) << 32 | count));
    count++;
  }

  /**
   * Takes the best lead above the floor to a node not yet visited, or returns {@link
   * Layer#NO_NODE}.
   */
  int take(float floor, Visited visited) {
    int least = key(floor, EDGE_BITS);
    while (true) {
      long best = ~heap.top();
      int key = (int) (best >> 32);
      int number = (int) best;
      if (key <= least) {
        return Layer.NO_NODE;
      }
      heap.updateTop(
          ~((long) EdgeKernels.BEST.greatestBelow(keys, number * Layer.WIDTH, key) << 32 | number));
      int node = Layer.neighbour(rows[number], key & EDGE_BITS);
      if (visited.isNew(node)) {
        return node;
      }
    }
  }
}
