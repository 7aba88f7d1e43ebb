package dev.gannet.index.vector;

import static java.util.Objects.requireNonNull;

import dev.gannet.index.format.BuildControl;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import org.jspecify.annotations.Nullable;

/**
 * A graph in one of its two layouts, and the effort that it was measured to need.
 *
 * @param edges null for the compact layout
 * @param effort the {@code ef} for ten results, or 0 if walking does not pay
 * @param hasHubs see {@link FullVectors#hasHubs}
 */
record Navigator(Graph graph, @Nullable Edges edges, int effort, boolean hasHubs) {
  /** What one kept candidate costs, in nodes that a scan could have got through. */
  private static final int CODE_WALK_COST = 16 * CodeWalk.COST_OF_NODE;

  private static final int EDGE_WALK_COST = 2 * EdgeWalk.COST_OF_HOP;
  private static final int TWO_HOP_COST = 2 * CODE_WALK_COST;

  /** With fewer visible, two hops reach too few of them to keep the graph connected. */
  private static final double LEAST_TWO_HOP_SHARE = 0.08;

  /** A two-hop walk needs the effort of a plain one at this share. */
  private static final double TWO_HOP_EFFORT = 0.4;

  /**
   * A hop over edges is so cheap that only the layers which stay in the cache are worth descending.
   */
  private static final int LARGEST_LAYER_ABOVE_EDGES = 256;

  /** Measures the effort. */
  static Navigator calibrated(
      Graph graph, @Nullable Edges edges, FullVectors vectors, Codes codes, BuildControl control) {
    Navigator unmeasured = new Navigator(graph, edges, 0, vectors.hasHubs());
    Scratch scratch = new Scratch();
    int needed =
        new Calibration(vectors, control)
            .effort(
                (query, route) -> {
                  scratch.estimator.aim(codes, query);
                  return unmeasured.walk(scratch, query, route, 1, Calibration.DEPTH);
                });
    return new Navigator(graph, edges, needed, unmeasured.hasHubs);
  }

  /**
   * The candidates for {@code depth} results, or null if a scan is the better way. The scratch
   * space's estimator must be aimed at the query.
   *
   * @param givenEf the caller's own, or 0
   * @param budget what the scan would cost
   */
  long @Nullable [] candidates(
      Scratch scratch, float[] query, Scope scope, int depth, int givenEf, int budget) {
    if (givenEf == 0 && effort == 0) {
      return null;
    }
    int nodes = scope.nodes().length();
    double share = (double) scope.nodeCount() / nodes;
    boolean twoHops = usesTwoHops(share);
    int ef =
        givenEf > 0 ? Math.max(givenEf, depth) : defaultEf(depth, twoHops ? TWO_HOP_EFFORT : share);
    double cost =
        twoHops ? TWO_HOP_COST : (edges == null ? CODE_WALK_COST : EDGE_WALK_COST) / share;
    if (ef * cost > budget) {
      return null;
    }
    return walk(
        scratch,
        query,
        new Route(nodes, ef, share == 1 ? null : scope.nodes(), Layer.NO_NODE, budget),
        share,
        depth);
  }

  /**
   * Each further result needs less effort than the last. A walk through hidden nodes is in effect a
   * deeper one, so it needs less for each visible result too. But where hubs take most links, the
   * first results are the easy ones.
   */
  private int defaultEf(int depth, double share) {
    double deeper = share * Math.max(depth, Calibration.DEPTH) / Calibration.DEPTH;
    double scaled = effort * Math.max(Math.sqrt(deeper), hasHubs ? deeper : 0);
    return (int) Math.max(scaled, depth * (edges == null ? 1.5 + share : 1.5));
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
      finished = walkTwoHops(scratch, start, route, share);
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

  /**
   * Two hops would settle in any visible region, so an open walk first looks at the query's own.
   */
  private boolean walkTwoHops(Scratch scratch, int start, Route route, double share) {
    CodeWalk walk = scratch.codeWalk;
    walk.walk(
        graph.bottom(),
        start,
        scratch.estimator,
        Route.open(route.nodes(), Calibration.DEPTH, Layer.NO_NODE));
    return walk.shareMet(requireNonNull(route.visible())) >= share / 2
        && walk.walkTwoHops(
            graph.bottom(), TopScores.number(walk.results()[0]), scratch.estimator, route);
  }
}
