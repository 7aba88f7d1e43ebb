package dev.gannet.index.vector;

import java.util.Arrays;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** Walks a graph towards a query. It owns its scratch space, so each thread keeps one. */
final class GraphWalker {
  private final Frontier frontier = new Frontier();
  private long[] visited = new long[0];

  /**
   * Every node met, in order: the newest are the current hop's, and all are unmarked afterwards.
   */
  private int[] met = new int[1024];

  private int metCount;
  private int metVisible;

  /** Keeps the compiler from dropping the reads that stand in for prefetching. */
  @SuppressWarnings("UnusedVariable")
  private int touched;

  /** Greedily, from the top down to just above {@code layer}. */
  int descend(Graph graph, int layer, Estimator estimator, int nodes) {
    int nearest = graph.entry();
    for (int above = graph.layers().size() - 1; above > layer; above--) {
      walk(graph.layers().get(above), nearest, 1, estimator, null, nodes, Integer.MAX_VALUE);
      nearest = frontier.best();
    }
    return nearest;
  }

  /**
   * Finds the {@code ef} visible nodes that seem nearest.
   *
   * @param visible null if all are
   * @return false if it gave up, having met more than {@code budget} nodes
   */
  boolean walk(
      Layer layer,
      int start,
      int ef,
      Estimator estimator,
      @Nullable FixedBitSet visible,
      int nodes,
      int budget) {
    reset(nodes, ef);
    visited[start >>> 6] |= 1L << start;
    met[metCount++] = start;
    score(0, estimator, visible);
    for (int node; (node = frontier.expandNext()) != Layer.NO_NODE; ) {
      if (metCount > budget) {
        return false;
      }
      int from = metCount;
      gather(layer, node);
      touch(from, estimator, layer);
      score(from, estimator, visible);
    }
    return true;
  }

  long[] results() {
    return frontier.results();
  }

  /** The share of the nodes on the last filtered walk that were visible. */
  double visibleShareMet() {
    return (double) metVisible / metCount;
  }

  private void reset(int nodes, int ef) {
    for (int i = 0; i < metCount; i++) {
      visited[met[i] >>> 6] = 0;
    }
    if (visited.length < FixedBitSet.bits2words(nodes)) {
      visited = new long[FixedBitSet.bits2words(nodes)];
    }
    metCount = 0;
    metVisible = 0;
    frontier.reset(ef);
  }

  /** Appends the node's unvisited neighbours, without a branch that would be mispredicted. */
  private void gather(Layer layer, int node) {
    if (metCount + Layer.WIDTH > met.length) {
      met = Arrays.copyOf(met, met.length * 2);
    }
    long row = layer.rowOffset(node);
    int count = metCount;
    for (int slot = 0; slot < Layer.WIDTH; slot++) {
      int neighbour = layer.neighbour(row, slot);
      if (neighbour == Layer.NO_NODE) {
        break;
      }
      long word = visited[neighbour >>> 6];
      visited[neighbour >>> 6] = word | 1L << neighbour;
      met[count] = neighbour;
      count += (int) (~word >>> neighbour) & 1;
    }
    metCount = count;
  }

  /** Starts all of this hop's cache misses at once, and the likely next hop's row with them. */
  private void touch(int from, Estimator estimator, Layer layer) {
    int sum = 0;
    for (int i = from; i < metCount; i++) {
      sum += estimator.touch(met[i]);
    }
    int next = frontier.peekNext();
    if (next != Layer.NO_NODE) {
      long row = layer.rowOffset(next);
      sum += layer.neighbour(row, 0) + layer.neighbour(row, Layer.WIDTH - 1);
    }
    touched += sum;
  }

  private void score(int from, Estimator estimator, @Nullable FixedBitSet visible) {
    for (int i = from; i < metCount; i++) {
      int node = met[i];
      boolean hidden = visible != null && !visible.get(node);
      metVisible += hidden ? 0 : 1;
      float score = estimator.estimate(node);
      if (frontier.admits(score)) {
        frontier.insert(score, node, hidden);
      }
    }
  }
}
