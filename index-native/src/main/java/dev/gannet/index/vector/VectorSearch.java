package dev.gannet.index.vector;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.core.index.Retrieval;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import org.jspecify.annotations.Nullable;

/**
 * One query against one segment's vectors.
 *
 * <p>It finds candidates on the codes, by a graph walk or by scanning the visible nodes, whichever
 * should cost less. A walk that runs long, comes up short or meets few visible nodes hands over to
 * the scan, so permissions never starve a search. Every score returned is from the full vectors.
 */
public final class VectorSearch {
  private static final ThreadLocal<GraphWalker> WALKERS = ThreadLocal.withInitial(GraphWalker::new);

  private static final int DEFAULT_EF = 64;

  /** About how many nodes a walk meets for each candidate that it keeps. */
  private static final int NODES_MET_PER_CANDIDATE = 16;

  /** How many nodes a scan gets through, in order, in the time that a walk meets one. */
  private static final int SCANNED_PER_NODE_MET = 3;

  /** Rescoring stops at a candidate this many typical errors short of the results. */
  private static final float ERROR_MARGIN = 2.5f;

  private final FullVectors vectors;
  private final NodeChunks chunks;
  private final Codes codes;
  private final @Nullable Graph graph;
  private final float[] query;
  private final Scope scope;
  private final float[] scratch = new float[Kernels.SCRATCH];

  VectorSearch(
      FullVectors vectors,
      NodeChunks chunks,
      Codes codes,
      @Nullable Graph graph,
      float[] query,
      Scope scope) {
    this.vectors = vectors;
    this.chunks = chunks;
    this.codes = codes;
    this.graph = graph;
    this.query = query;
    this.scope = scope;
  }

  public float similarity(int chunk) {
    return vectors.similarity(vectors.closeness(query, chunks.nodeOf(chunk), scratch));
  }

  /** The nearest chunks, best first, packed as by {@link TopScores}. */
  public long[] nearest(int depth, Retrieval.Effort effort) {
    int ef =
        Math.max(
            depth,
            effort.ef() > 0
                ? effort.ef()
                : (int) Math.min(Integer.MAX_VALUE, Math.max(DEFAULT_EF, 2L * depth)));
    if (effort.exact() || scope.nodeCount() <= 2L * ef) {
      return exact(depth);
    }
    Estimator estimator = new Estimator(codes, vectors.metric()).aimAt(query);
    long[] candidates = graph == null ? null : walk(graph, estimator, ef);
    return rescore(candidates != null ? candidates : scan(estimator, 2 * ef), estimator, depth);
  }

  private long[] exact(int depth) {
    TopScores best = new TopScores(depth, scope.chunkCount());
    for (int node = Bitmaps.next(scope.nodes(), 0);
        node != NO_MORE_DOCS;
        node = Bitmaps.next(scope.nodes(), node + 1)) {
      offer(best, node, vectors.closeness(query, node, scratch));
    }
    return best.drain();
  }

  /** Null if a scan is the better way. */
  private long @Nullable [] walk(Graph layers, Estimator estimator, int ef) {
    int nodes = scope.nodes().length();
    double share = (double) scope.nodeCount() / nodes;
    int scanCost = scope.nodeCount() / SCANNED_PER_NODE_MET;
    if ((double) ef * NODES_MET_PER_CANDIDATE / share > scanCost) {
      return null;
    }
    GraphWalker walker = WALKERS.get();
    int start = walker.descend(layers, 0, estimator, nodes);
    boolean finished =
        walker.walk(
            layers.layers().getFirst(),
            start,
            ef,
            estimator,
            share == 1 ? null : scope.nodes(),
            nodes,
            2 * scanCost);
    // Far fewer visible nodes here than elsewhere: the nearest ones lie in no clear direction.
    if (!finished || walker.visibleShareMet() < share / 2) {
      return null;
    }
    long[] found = walker.results();
    return found.length == ef ? found : null;
  }

  private long[] scan(Estimator estimator, int count) {
    TopScores best = new TopScores(count, scope.nodeCount());
    long[] words = scope.nodes().getBits();
    for (int index = 0; index < words.length; index++) {
      for (long word = words[index]; word != 0; word &= word - 1) {
        int node = index << 6 | Long.numberOfTrailingZeros(word);
        best.offer(estimator.estimate(node), node);
      }
    }
    return best.drain();
  }

  /**
   * Goes down the candidates until the errors seen so far could not lift the next into the results.
   */
  private long[] rescore(long[] candidates, Estimator estimator, int depth) {
    TopScores best = new TopScores(depth, scope.chunkCount());
    double squaredErrors = 0;
    for (int i = 0; i < candidates.length; i++) {
      float estimate = TopScores.score(candidates[i]) + estimator.constant();
      if (i > depth
          && vectors.similarity(estimate + ERROR_MARGIN * (float) Math.sqrt(squaredErrors / i))
              < best.floor()) {
        break;
      }
      int node = TopScores.number(candidates[i]);
      float closeness = vectors.closeness(query, node, scratch);
      squaredErrors += (double) (closeness - estimate) * (closeness - estimate);
      offer(best, node, closeness);
    }
    return best.drain();
  }

  private void offer(TopScores best, int node, float closeness) {
    float similarity = vectors.similarity(closeness);
    for (int chunk = chunks.first(node); chunk != NodeChunks.NO_CHUNK; chunk = chunks.next(chunk)) {
      if (scope.chunks().get(chunk) && !best.offer(similarity, chunk)) {
        return;
      }
    }
  }
}
