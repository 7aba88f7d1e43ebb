package dev.gannet.index.vector;

import dev.gannet.index.format.BuildControl;
import dev.gannet.index.rank.Scope;
import org.jspecify.annotations.Nullable;

/**
 * A graph in one of its two layouts, and the effort that it was measured to need.
 *
 * @param edges null for the compact layout
 * @param effort the {@code ef} for ten results, or 0 if walking does not pay
 */
record Navigator(Graph graph, @Nullable Edges edges, int effort) {
  /** What one kept candidate costs, in nodes that a scan could have got through. */
  private static final int CODE_WALK_COST = 16 * CodeWalk.COST_OF_NODE;

  private static final int EDGE_WALK_COST = 2 * EdgeWalk.COST_OF_HOP;
  private static final int TWO_HOP_COST = 2 * CODE_WALK_COST;

  /** With fewer visible, two hops reach too few of them to keep the graph connected. */
  private static final double LEAST_TWO_HOP_SHARE = 0.08;

  /**
   * A hop over edges is so cheap that only the layers which stay in the cache are worth descending.
   */
  private static final int LARGEST_LAYER_ABOVE_EDGES = 256;

  /** The same graph with its effort measured. */
  Navigator calibrated(FullVectors vectors, Codes codes, BuildControl control) {
    Scratch scratch = new Scratch();
    int needed =
        new Calibration(vectors, control)
            .effort(
                (query, route) -> {
                  scratch.estimator.aim(codes, query);
                  return walk(scratch, query, route, 1, Calibration.DEPTH);
                });
    return new Navigator(graph, edges, needed);
  }

  /**
   * The candidates for {@code depth} results, or null if a scan is the better way. The scratch
   * space's estimator must be aimed at the query.
   *
   * @param givenEf the caller's own, or 0
   */
  long @Nullable [] candidates(
      Scratch scratch, float[] query, Scope scope, int depth, int givenEf) {
    if (givenEf == 0 && effort == 0) {
      return null;
    }
    int nodes = scope.nodes().length();
    double share = (double) scope.nodeCount() / nodes;
    boolean twoHops = usesTwoHops(share);
    // A walk through hidden nodes is a deeper one, and each further result needs less effort.
    double scaled =
        effort
            * Math.sqrt(
                (twoHops ? share / 2 : share)
                    * Math.max(depth, Calibration.DEPTH)
                    / Calibration.DEPTH);
    int ef = givenEf > 0 ? Math.max(givenEf, depth) : (int) Math.max(scaled, depth * 1.5);
    double cost =
        twoHops ? TWO_HOP_COST : (edges == null ? CODE_WALK_COST : EDGE_WALK_COST) / share;
    if (ef * cost > scope.nodeCount()) {
      return null;
    }
    return walk(
        scratch,
        query,
        new Route(nodes, ef, share == 1 ? null : scope.nodes(), Layer.NO_NODE, scope.nodeCount()),
        share,
        depth);
  }

  private boolean usesTwoHops(double share) {
    return edges == null && share >= LEAST_TWO_HOP_SHARE && TWO_HOP_COST < CODE_WALK_COST / share;
  }

  private long @Nullable [] walk(
      Scratch scratch, float[] query, Route route, double share, int depth) {
    int start =
        scratch.codeWalk.descend(
            graph,
            edges == null ? Integer.MAX_VALUE : LARGEST_LAYER_ABOVE_EDGES,
            scratch.estimator,
            route);
    boolean finished;
    if (edges != null) {
      finished = scratch.edgeWalk.walk(edges, start, query, scratch.estimator, route, depth);
    } else if (usesTwoHops(share)) {
      finished = scratch.codeWalk.walkTwoHops(graph.bottom(), start, scratch.estimator, route);
    } else {
      finished = scratch.codeWalk.walk(graph.bottom(), start, scratch.estimator, route);
    }
    Walk walk = edges != null ? scratch.edgeWalk : scratch.codeWalk;
    // Far fewer visible nodes here than elsewhere: the nearest ones lie in no clear direction.
    if (!finished || walk.visibleShareNearby() < share / 2) {
      return null;
    }
    long[] found = walk.results();
    return found.length >= route.ef() ? found : null;
  }
}
