package dev.gannet.index.vector;

import static java.util.Objects.requireNonNull;

import org.apache.lucene.util.FixedBitSet;

/** Walks a graph in the compact layout, estimating each neighbour from its own codes. */
final class CodeWalk implements Walk {
  /** How many nodes a scan gets through in the time that this walk meets one. */
  static final int COST_OF_NODE = 4;

  /** A deep walk expands several nodes together, so that their cache misses overlap. */
  private static final int MOST_ABREAST = 8;

  private static final int CANDIDATES_FOR_EACH_ABREAST = 12;

  private final int[] expanding = new int[MOST_ABREAST];
  private final int[] admitted = new int[Layer.WIDTH * (Layer.WIDTH + 1)];
  private final Frontier frontier = new Frontier();
  private final Visited visited = new Visited();
  private final int[] shown = new int[Layer.WIDTH * (Layer.WIDTH + 1)];
  private final float[] scores = new float[shown.length];

  /** Keeps the compiler from dropping the reads that stand in for prefetching. */
  @SuppressWarnings("UnusedVariable")
  private int touched;

  /** Greedily, down the upper layers that have at most {@code largest} nodes. */
  int descend(Graph graph, int largest, Estimator estimator, Route route) {
    begin(route);
    int nearest = graph.entry();
    float best = estimate(nearest, estimator);
    visited.add(nearest);
    for (int level = graph.layers().size() - 1;
        level > 0 && graph.layers().get(level).size() <= largest;
        level--) {
      Layer layer = graph.layers().get(level);
      for (int previous = Layer.NO_NODE; nearest != previous; ) {
        previous = nearest;
        int from = visited.count();
        visited.addNeighbours(layer, nearest);
        estimator.estimate(visited.order(), from, visited.count(), scores);
        for (int i = from; i < visited.count(); i++) {
          if (scores[i - from] > best) {
            best = scores[i - from];
            nearest = visited.order()[i];
          }
        }
      }
    }
    return nearest;
  }

  /** Goes through hidden nodes as through visible ones. Returns false if it ran out of budget. */
  boolean walk(Layer layer, int start, Estimator estimator, Route route) {
    begin(route, start, estimator);
    int abreast = Math.clamp(route.ef() / CANDIDATES_FOR_EACH_ABREAST, 1, MOST_ABREAST);
    for (int count; (count = frontier.expandNext(expanding, abreast)) > 0; ) {
      int from = visited.count();
      if ((long) from * COST_OF_NODE > route.budget()) {
        return false;
      }
      touched += layer.touch(expanding, 0, count);
      for (int i = 0; i < count; i++) {
        visited.addNeighbours(layer, expanding[i]);
      }
      offer(visited.order(), from, visited.count(), estimator, route);
    }

    return true;
  }

  /**
   * Estimates only visible nodes, and steps over a hidden neighbour to its visible ones (as in
   * ACORN, arXiv 2403.04871). Returns false if it ran out of budget.
   */
  boolean walkTwoHops(Layer layer, int start, Estimator estimator, Route route) {
    long[] visible = requireNonNull(route.visible()).getBits();
    begin(route, start, estimator);
    while (frontier.expandNext(expanding, 1) > 0) {
      int node = expanding[0];
      int from = visited.count();
      if ((long) from * COST_OF_NODE > route.budget()) {
        return false;
      }
      visited.addNeighbours(layer, node);
      int direct = visited.count();
      touched += layer.touch(visited.order(), from, direct);
      for (int i = from; i < direct; i++) {
        if (route.hides(visited.order()[i])) {
          visited.addNeighbours(layer, visited.order()[i], visible);
        }
      }
      int count = 0;
      for (int i = from; i < visited.count(); i++) {
        int met = visited.order()[i];
        shown[count] = met;
        count += (int) (visible[met >>> 6] >>> met) & 1;
      }

      offer(shown, 0, count, estimator, route);
    }
    return true;
  }

  /** The share of the nodes that the last walk met which are set in {@code visible}. */
  double shareMet(FixedBitSet visible) {
    int count = 0;
    for (int i = 0; i < visited.count(); i++) {
      count += visible.get(visited.order()[i]) ? 1 : 0;
    }
    return (double) count / visited.count();
  }

  @Override
  public long[] results() {
    return frontier.results();
  }

  @Override
  public double visibleShareNearby() {
    return (double) frontier.visible() / frontier.size();
  }

  private void begin(Route route) {
    visited.reset(route.nodes());
    if (route.avoided() != Layer.NO_NODE) {
      visited.add(route.avoided());
    }
  }

  private void begin(Route route, int start, Estimator estimator) {
    begin(route);
    frontier.reset(route.ef());
    visited.add(start);
    frontier.insert(
        estimate(start, estimator), start, route.hides(start) || start == route.avoided());
  }

  private float estimate(int node, Estimator estimator) {
    shown[0] = node;
    estimator.estimate(shown, 0, 1, scores);
    return scores[0];
  }

  private void offer(int[] nodes, int from, int to, Estimator estimator, Route route) {
    estimator.estimate(nodes, from, to, scores);
    // Sifted without a branch first, since which few pass cannot be predicted.
    float floor = frontier.floor();
    int count = 0;
    for (int i = 0; i < to - from; i++) {
      admitted[count] = i;
      count += Float.floatToRawIntBits(floor - scores[i]) >>> 31;
    }
    for (int i = 0; i < count; i++) {
      int node = nodes[from + admitted[i]];
      if (scores[admitted[i]] > frontier.floor()) {
        frontier.insert(scores[admitted[i]], node, route.hides(node));
      }
    }
  }
}
