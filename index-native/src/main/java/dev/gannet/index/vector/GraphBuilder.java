package dev.gannet.index.vector;

import dev.gannet.index.format.BuildControl;
import dev.gannet.index.rank.TopScores;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Builds a graph on the codes, by inserting nodes in a seeded random order.
 *
 * <p>Nodes go in by batches (as in ParlayANN, arXiv 2305.04359): all look for neighbours in the
 * graph as it was, and then each thread links the rows that it owns. So there are no locks, and the
 * graph is the same on any number of threads. The first nodes of a random order are a random
 * sample, so the upper layers are copies of the graph as it grew.
 */
final class GraphBuilder {
  private static final int CANDIDATES = 96;

  /** Each layer has this many times fewer nodes than the one below. */
  private static final int LAYER_RATIO = 16;

  /** Rows have room to spare while building, so that not every new link needs a pruning. */
  private static final int DRAFT_WIDTH = 48;

  /** A batch's nodes cannot find each other, so it stays this many times smaller than the graph. */
  private static final int BATCH_RATIO = 64;

  private static final int LARGEST_BATCH = 2048;
  private static final long SEED = 1;

  private final int nodes;
  private final int[] order;
  private final Layer draft;
  private final List<Layer> layers = new ArrayList<>();
  private final Graph graph;
  private final int[][] chosen = new int[LARGEST_BATCH][Layer.WIDTH];
  private final int[] degrees = new int[LARGEST_BATCH];

  private GraphBuilder(int nodes, Arena temporary) {
    this.nodes = nodes;
    order = shuffled(nodes);
    draft = Layer.empty(null, nodes, DRAFT_WIDTH, temporary);
    layers.add(draft);
    graph = new Graph(layers, order[0]);
  }

  /** The graph lives in {@code arena}. */
  static Graph build(
      FullVectors vectors,
      Codes codes,
      @Nullable Inheritance inherited,
      Arena arena,
      BuildControl control) {
    try (Arena temporary = Arena.ofShared()) {
      GraphBuilder builder = new GraphBuilder(vectors.size(), temporary);
      try (Crew<Worker> crew = new Crew<>(control, () -> builder.new Worker(vectors, codes))) {
        return builder.build(crew, inherited, arena, control);
      }
    }
  }

  private Graph build(
      Crew<Worker> crew, @Nullable Inheritance inherited, Arena arena, BuildControl control) {
    int divisor = LAYER_RATIO;
    while (nodes / divisor / LAYER_RATIO > 1) {
      divisor *= LAYER_RATIO;
    }
    int inserted = 1;
    for (; divisor > 1; divisor /= LAYER_RATIO) {
      int size = nodes / divisor;
      insert(crew, Arrays.copyOfRange(order, inserted, size), inserted);
      layers.add(1, finish(crew, Arrays.stream(order, 0, size).sorted().toArray(), arena));
      inserted = size;
    }
    if (inherited == null) {
      insert(crew, Arrays.copyOfRange(order, inserted, nodes), inserted);
    } else {
      FixedBitSet settled = crew.leader().inherit(inherited);
      insert(
          crew,
          Arrays.stream(order).filter(node -> !settled.get(node)).toArray(),
          inserted + settled.cardinality());
    }
    layers.set(0, finish(crew, null, arena));
    crew.leader().connectStrays(control);
    return graph;
  }

  private static int[] shuffled(int size) {
    SplittableRandom random = new SplittableRandom(SEED);
    int[] order = new int[size];
    for (int i = 0; i < size; i++) {
      int swap = random.nextInt(i + 1);
      order[i] = order[swap];
      order[swap] = i;
    }
    return order;
  }

  private void insert(Crew<Worker> crew, int[] newcomers, int present) {
    for (int done = 0; done < newcomers.length; ) {
      int size =
          Math.clamp(
              (present + done) / BATCH_RATIO, 1, Math.min(LARGEST_BATCH, newcomers.length - done));
      int[] batch = Arrays.copyOfRange(newcomers, done, done + size);
      crew.forEach(size, (worker, i) -> degrees[i] = worker.findNeighbours(batch[i], chosen[i]));
      int owners = Math.clamp(size / Layer.WIDTH, 1, crew.size());
      crew.inParallel(owners, (worker, owner) -> worker.linkBatch(batch, owner, owners));
      done += size;
    }
  }

  /** Copies the members' rows, or all rows, into a layer of the final width. */
  private Layer finish(Crew<Worker> crew, int @Nullable [] members, Arena arena) {
    int size = members == null ? nodes : members.length;
    Layer layer = Layer.empty(members, size, Layer.WIDTH, arena);
    crew.forEach(size, (worker, i) -> worker.copyRow(members == null ? i : members[i], layer));
    return layer;
  }

  private final class Worker {
    private final Pruner pruner;
    private final CodeWalk walk = new CodeWalk();
    private final int[] row = new int[DRAFT_WIDTH + 1];

    Worker(FullVectors vectors, Codes codes) {
      pruner = new Pruner(vectors, codes);
    }

    int findNeighbours(int node, int[] into) {
      return pruner.choose(near(node), into);
    }

    private long[] near(int node) {
      Estimator estimator = pruner.aimAt(node);
      Route route = Route.open(nodes, CANDIDATES, node);
      walk.walk(
          graph.bottom(),
          walk.descend(graph, Integer.MAX_VALUE, estimator, route),
          estimator,
          route);
      return walk.results();
    }

    void linkBatch(int[] batch, int owner, int owners) {
      for (int i = 0; i < batch.length; i++) {
        for (int slot = 0; slot < degrees[i]; slot++) {
          if (batch[i] % owners == owner) {
            link(batch[i], chosen[i][slot]);
          }
          if (chosen[i][slot] % owners == owner) {
            link(chosen[i][slot], batch[i]);
          }
        }
      }
    }

    private void link(int from, int to) {
      if (!draft.append(from, to)) {
        row[draft.read(from, row)] = to;
        draft.write(from, row, pruner.prune(from, row, DRAFT_WIDTH + 1));
      }
    }

    void copyRow(int node, Layer into) {
      int degree = draft.read(node, row);
      into.write(node, row, degree > Layer.WIDTH ? pruner.prune(node, row, degree) : degree);
    }

    /** Copies an earlier graph's links. Returns the nodes that kept enough not to be inserted. */
    FixedBitSet inherit(Inheritance inherited) {
      FixedBitSet settled = new FixedBitSet(nodes);
      int[] old = new int[Layer.WIDTH];
      for (int heir = 0; heir < inherited.size(); heir++) {
        int node = inherited.nodeOf(heir);
        if (node == Layer.NO_NODE) {
          continue;
        }
        int degree = inherited.layer().read(heir, old);
        int kept = 0;
        for (int slot = 0; slot < degree; slot++) {
          if (inherited.nodeOf(old[slot]) != Layer.NO_NODE) {
            link(node, inherited.nodeOf(old[slot]));
            kept++;
          }
        }
        if (Inheritance.isEnough(kept, degree)) {
          settled.set(node);
        }
      }
      return settled;
    }

    /** Pruning can leave a node that no walk reaches. Each is linked from a near node with room. */
    void connectStrays(BuildControl control) {
      Visited reached = new Visited();
      reached.reset(nodes);
      reach(graph.entry(), reached);
      for (int node = 0; node < nodes; node++) {
        if (!reached.isNew(node)) {
          continue;
        }
        control.checkpoint();
        for (long near : near(node)) {
          int from = TopScores.number(near);
          if (!reached.isNew(from) && graph.bottom().append(from, node)) {
            reach(node, reached);
            break;
          }
        }
      }
    }

    private void reach(int start, Visited reached) {
      int next = reached.count();
      reached.add(start);
      while (next < reached.count()) {
        reached.addNeighbours(graph.bottom(), reached.order()[next++]);
      }
    }
  }
}
