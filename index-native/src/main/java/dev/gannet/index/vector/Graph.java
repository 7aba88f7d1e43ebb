package dev.gannet.index.vector;

import static java.util.Objects.requireNonNull;

import dev.gannet.index.format.Layouts;
import java.util.Arrays;
import java.util.List;

/**
 * A hierarchical navigable small world (Malkov and Yashunin, arXiv 1603.09320).
 *
 * @param layers from the bottom up
 * @param entry where walks start: a member of the top layer
 */
record Graph(List<Layer> layers, int entry) {
  Layer bottom() {
    return layers.getFirst();
  }

  /** Whether every walk stays on rows that exist, which {@link Raw} does not check. */
  boolean staysWithin(int nodes) {
    for (int level = 0; level < layers.size(); level++) {
      Layer layer = layers.get(level);
      for (long at = 0; at < layer.rows().byteSize(); at += Integer.BYTES) {
        int node = layer.rows().get(Layouts.INT, at);
        if (node != Layer.NO_NODE && !layer.has(node, nodes)) {
          return false;
        }
      }
      int[] above =
          level + 1 < layers.size()
              ? requireNonNull(layers.get(level + 1).members())
              : new int[] {entry};
      if (!Arrays.stream(above).allMatch(node -> layer.has(node, nodes))) {
        return false;
      }
    }
    return true;
  }
}
