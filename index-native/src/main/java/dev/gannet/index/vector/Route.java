package dev.gannet.index.vector;

import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What one walk of the bottom layer looks for.
 *
 * @param ef how many visible nodes it keeps; it ends when no lead beats the worst of them
 * @param visible null if all are
 * @param avoided a node to treat as absent, or {@link Layer#NO_NODE}
 * @param budget the cost at which it gives up, in nodes that a scan could have got through
 */
record Route(int nodes, int ef, @Nullable FixedBitSet visible, int avoided, long budget) {
  static Route open(int nodes, int ef, int avoided) {
    return new Route(nodes, ef, null, avoided, Long.MAX_VALUE);
  }

  boolean hides(int node) {
    return visible != null && !visible.get(node);
  }
}
