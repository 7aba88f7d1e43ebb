package dev.gannet.index.vector;

/**
 * Walks a graph in the edge layout.
 *
 * <p>An edge's estimate is rough, so it is only a lead: the node is judged by its own codes when
 * the walk gets there, and every edge that points at it is another chance to be reached.
 */
final class EdgeWalk implements Walk {
  /** How many nodes a scan gets through in the time that this walk takes for one hop. */
  static final int COST_OF_HOP = 32;

  /** Rows fetched together, so that their cache misses overlap. */
  private static final int ABREAST = 4;

  private final EdgeEstimator edgeEstimator = new EdgeEstimator();
  private final Frontier reached = new Frontier();
  private final Visited visited = new Visited();
  private final Leads leads = new Leads();
  private final float[] closeness = new float[ABREAST];
  private int visibleHops;

  /** Keeps the compiler from dropping the reads that stand in for prefetching. */
  @SuppressWarnings("UnusedVariable")
  private int touched;

  /**
   * Returns false if it ran out of budget.
   *
   * @param spare how many results to keep beyond {@code ef}, for rescoring to choose from
   */
  boolean walk(Edges edges, int start, float[] query, Estimator estimator, Route route, int spare) {
    edgeEstimator.aim(edges, query);
    reached.reset(route.ef() + spare);
    leads.clear();
    visibleHops = 0;
    visited.reset(route.nodes());
    if (route.avoided() != Layer.NO_NODE && route.avoided() != start) {
      visited.add(route.avoided());
    }
    int from = visited.count();
    visited.add(start);
    while (from < visited.count()) {
      int to = visited.count();
      if ((long) to * COST_OF_HOP > route.budget()) {
        return false;
      }
      hop(edges, from, to, estimator, route);
      from = to;
      float floor = reached.scoreAt(route.ef() - 1);
      // Until it is near, each hop finds better leads than the last, and others would be wasted.
      int abreast = Math.min(ABREAST, 1 + to / 2);
      for (int node;
          visited.count() < to + abreast
              && (node = leads.take(floor, visited)) != Layer.NO_NODE; ) {
        visited.add(node);
      }
    }
    return true;
  }

  private void hop(Edges edges, int from, int to, Estimator estimator, Route route) {
    int[] nodes = visited.order();
    touched +=
        estimator.touch(nodes, from, to)
            + Raw.touchRows(edges.rows().address(), edges.rowBytes(), nodes, from, to);
    estimator.estimateCached(nodes, from, to, closeness);
    for (int i = from; i < to; i++) {
      leads.add(edges.row(nodes[i]), closeness[i - from], edgeEstimator);
      if (!route.hides(nodes[i]) && nodes[i] != route.avoided()) {
        visibleHops++;
        if (closeness[i - from] > reached.floor()) {
          reached.insert(closeness[i - from], nodes[i], false);
        }
      }
    }
  }

  @Override
  public long[] results() {
    return reached.results();
  }

  @Override
  public double visibleShareNearby() {
    return (double) visibleHops / visited.count();
  }
}
