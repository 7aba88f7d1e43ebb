package dev.gannet.index.vector;

/**
 * An earlier graph that a merge builds on.
 *
 * @param newNodes what each of its nodes has become, or {@link Layer#NO_NODE} if it was deleted
 */
record Inheritance(Layer layer, int[] newNodes) {
  /** A node that lost more than a quarter of its links looks for neighbours again. */
  static boolean isEnough(int kept, int had) {
    return kept > 0 && kept * 4 >= had * 3;
  }

  int size() {
    return newNodes.length;
  }

  int nodeOf(int oldNode) {
    return newNodes[oldNode];
  }
}
