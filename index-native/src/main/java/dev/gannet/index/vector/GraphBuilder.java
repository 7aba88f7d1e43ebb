package dev.gannet.index.vector;

import dev.gannet.index.format.BuildControl;
import dev.gannet.index.rank.TopScores;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.lucene.util.FixedBitSet;

/**
 * Builds a graph by inserting nodes in a seeded random order. Candidates are found on the codes, by
 * the same walk as a search, and neighbours are then chosen on the full vectors.
 */
final class GraphBuilder {
  private static final int CANDIDATES = 128;

  /** Each layer has this many times fewer nodes than the one below. */
  private static final int LAYER_RATIO = 16;

  private final FullVectors vectors;
  private final int nodes;
  private final Estimator estimator;
  private final GraphWalker walker = new GraphWalker();
  private final float[] vector;
  private final float[] other;
  private final float[] scratch = new float[Kernels.SCRATCH];
  private final int[] row = new int[Layer.WIDTH];

  private GraphBuilder(FullVectors vectors, Codes codes) {
    this.vectors = vectors;
    this.nodes = vectors.size();
    this.estimator = new Estimator(codes, vectors.metric());
    this.vector = new float[vectors.dimensions()];
    this.other = new float[vectors.dimensions()];
  }

  static Graph build(
      FullVectors vectors, Codes codes, long seed, Arena arena, BuildControl control) {
    GraphBuilder builder = new GraphBuilder(vectors, codes);
    int[] order = shuffled(builder.nodes, seed);
    // The first nodes of a random order are a random sample, so they make the upper layers.
    List<Layer> layers = new ArrayList<>();
    for (int size = order.length; layers.isEmpty() || size > 1; size /= LAYER_RATIO) {
      int[] members = layers.isEmpty() ? null : Arrays.stream(order, 0, size).sorted().toArray();
      layers.add(
          new Layer(
              members,
              HotMemory.allocate((long) size * Layer.ROW_BYTES, arena).fill((byte) Layer.NO_NODE)));
    }
    Graph graph = new Graph(List.copyOf(layers), order[0]);
    for (int i = 1; i < order.length; i++) {
      control.checkpoint();
      int top = 0;
      for (int size = order.length / LAYER_RATIO; i < size; size /= LAYER_RATIO) {
        top++;
      }
      builder.insert(graph, order[i], top);
    }
    builder.connectStrays(graph, control);
    return graph;
  }

  private static int[] shuffled(int size, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] order = new int[size];
    for (int i = 0; i < size; i++) {
      int swap = random.nextInt(i + 1);
      order[i] = order[swap];
      order[swap] = i;
    }
    return order;
  }

  private void insert(Graph graph, int node, int top) {
    estimator.aimAt(vectors.copy(node, vector));
    int start = walker.descend(graph, top, estimator, nodes);
    int[] chosen = new int[Layer.WIDTH];
    for (int level = top; level >= 0; level--) {
      Layer layer = graph.layers().get(level);
      walker.walk(layer, start, CANDIDATES, estimator, null, nodes, Integer.MAX_VALUE);
      int[] candidates = Arrays.stream(walker.results()).mapToInt(TopScores::number).toArray();
      start = candidates[0];
      int degree = chooseDiverse(node, candidates, chosen);
      layer.write(node, chosen, degree);
      for (int i = 0; i < degree; i++) {
        link(layer, chosen[i], node);
      }
    }
  }

  private void link(Layer layer, int from, int to) {
    int degree = layer.read(from, row);
    if (degree < Layer.WIDTH) {
      row[degree++] = to;
    } else {
      int[] candidates = Arrays.copyOf(row, Layer.WIDTH + 1);
      candidates[Layer.WIDTH] = to;
      degree = chooseDiverse(from, candidates, row);
    }
    layer.write(from, row, degree);
  }

  /**
   * Takes candidates nearest first, skipping any that is nearer to one already taken than to the
   * node.
   */
  private int chooseDiverse(int node, int[] candidates, int[] chosen) {
    vectors.copy(node, vector);
    long[] ranked = new long[candidates.length];
    for (int i = 0; i < ranked.length; i++) {
      ranked[i] = TopScores.pack(vectors.closeness(vector, candidates[i], scratch), candidates[i]);
    }
    Arrays.sort(ranked);
    int degree = 0;
    for (int i = ranked.length - 1; i >= 0 && degree < Layer.WIDTH; i--) {
      int candidate = TopScores.number(ranked[i]);
      if (!isShadowed(candidate, TopScores.score(ranked[i]), chosen, degree)) {
        chosen[degree++] = candidate;
      }
    }
    return degree;
  }

  private boolean isShadowed(int candidate, float closeness, int[] chosen, int degree) {
    vectors.copy(candidate, other);
    for (int i = 0; i < degree; i++) {
      if (vectors.closeness(other, chosen[i], scratch) > closeness) {
        return true;
      }
    }
    return false;
  }

  /** Pruning can leave a node that no walk reaches. Each is linked from a near node with room. */
  private void connectStrays(Graph graph, BuildControl control) {
    Layer bottom = graph.layers().getFirst();
    FixedBitSet reached = new FixedBitSet(nodes);
    markReachable(bottom, graph.entry(), reached);
    for (int node = 0; node < nodes; node++) {
      if (reached.get(node)) {
        continue;
      }
      control.checkpoint();
      estimator.aimAt(vectors.copy(node, vector));
      walker.walk(bottom, graph.entry(), CANDIDATES, estimator, null, nodes, Integer.MAX_VALUE);
      for (long near : walker.results()) {
        if (bottom.read(TopScores.number(near), row) < Layer.WIDTH) {
          link(bottom, TopScores.number(near), node);
          markReachable(bottom, node, reached);
          break;
        }
      }
    }
  }

  private void markReachable(Layer layer, int start, FixedBitSet reached) {
    Deque<Integer> unvisited = new ArrayDeque<>(List.of(start));
    reached.set(start);
    while (!unvisited.isEmpty()) {
      for (int slot = layer.read(unvisited.pop(), row) - 1; slot >= 0; slot--) {
        if (!reached.getAndSet(row[slot])) {
          unvisited.push(row[slot]);
        }
      }
    }
  }
}
