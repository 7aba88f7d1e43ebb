package dev.gannet.index.vector;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.core.index.Retrieval;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One query against one segment's vectors.
 *
 * <p>It finds candidates on the codes, by a graph walk or by scanning the visible nodes, whichever
 * should cost less. A walk that runs long, comes up short, meets few visible nodes or ends among
 * near copies hands over to the scan, so permissions never starve a search. Every score returned is
 * from the full vectors.
 */
public final class VectorSearch {
  /** Rescoring stops at a candidate this many typical errors short of the results. */
  private static final float ERROR_MARGIN = 2.5f;

  /** The candidates that are rescored before their errors are trusted. */
  private static final int LEAST_RESCORED = 6;

  /** Aiming at the codes takes as long as comparing this many full vectors. */
  private static final int FEW_NODES = 16;

  private static final int WIDENING = 8;

  /** Signs rule out too few unless there are this many nodes for each that is wanted. */
  private static final int NODES_FOR_EACH_SIFTED = 16;

  /** How many times quicker a scan is with signs. */
  private static final int GAIN_OF_SIGNS = 3;

  /** How rescoring ended. */
  private enum Verdict {
    CONCLUSIVE,
    RAN_OUT,
    /** To the end, the estimates differed by no more than their errors. */
    ALL_ALIKE
  }

  private final FullVectors vectors;
  private final NodeChunks chunks;
  private final Codes codes;
  private final @Nullable Signs signs;
  private final @Nullable Navigator navigator;
  private final float[] query;
  private final Scope scope;
  private final float[] lanes = new float[Kernels.SCRATCH];

  VectorSearch(
      FullVectors vectors,
      NodeChunks chunks,
      Codes codes,
      @Nullable Signs signs,
      @Nullable Navigator navigator,
      float[] query,
      Scope scope) {
    this.vectors = vectors;
    this.chunks = chunks;
    this.codes = codes;
    this.signs = signs;
    this.navigator = navigator;
    this.query = query;
    this.scope = scope;
  }

  public float[] similarities(int[] wanted) {
    for (int chunk : wanted) {
      lanes[0] += vectors.touch(chunks.nodeOf(Objects.checkIndex(chunk, chunks.chunkCount())));
    }
    float[] similarities = new float[wanted.length];
    for (int i = 0; i < wanted.length; i++) {
      similarities[i] =
          vectors.similarity(vectors.closeness(query, chunks.nodeOf(wanted[i]), lanes));
    }
    return similarities;
  }

  /**
   * The nearest chunks, best first, packed as by {@link TopScores}.
   *
   * @param floor a similarity below which chunks may be left out
   */
  public long[] nearest(int depth, Retrieval.Effort effort, float floor) {
    if (effort.exact()
        || scope.nodeCount() <= Math.max((long) depth + FEW_NODES, 2L * effort.ef())) {
      return exact(depth);
    }
    Scratch scratch = Scratch.ofThisThread();
    Estimator estimator = scratch.estimator.aim(codes, query);
    int scanEf =
        effort.ef() > 0 ? Math.max(depth, effort.ef()) : depth + depth / 4 + LEAST_RESCORED;
    Signs sifting =
        scope.nodeCount() >= Math.max(Signs.FEWEST_NODES, (long) scanEf * NODES_FOR_EACH_SIFTED)
            ? signs
            : null;
    int scanCost = scope.nodeCount() / (sifting == null ? 1 : GAIN_OF_SIGNS);
    long[] walked =
        navigator == null
            ? null
            : navigator.candidates(scratch, query, scope, depth, effort.ef(), scanCost);
    if (walked != null) {
      TopScores best = new TopScores(depth, scope.chunkCount());
      if (rescore(walked, estimator, depth, floor, best) != Verdict.ALL_ALIKE || effort.ef() > 0) {
        return best.drain();
      }
    }
    scratch.scan.run(
        estimator,
        sifting == null ? null : scratch.sieve.aim(sifting, query, estimator),
        scope,
        scanEf,
        vectors.closenessAt(floor) - estimator.constant());
    return rescoreScanned(
        scratch.scan, estimator, depth, Math.max(effort.ef(), 2L * depth + FEW_NODES), floor);
  }

  /** Among near copies the codes cannot tell which are best, so it takes more until they can. */
  private long[] rescoreScanned(
      CodeScan scan, Estimator estimator, int depth, long atFirst, float floor) {
    for (long count = atFirst; scan.size() > 0; count *= WIDENING) {
      TopScores best = new TopScores(depth, scope.chunkCount());
      long[] candidates = scan.best((int) Math.min(count, scan.size()));
      if (rescore(candidates, estimator, depth, floor, best) == Verdict.CONCLUSIVE
          || count >= scan.size()) {
        return best.drain();
      }
    }
    return new long[0];
  }

  private long[] exact(int depth) {
    TopScores best = new TopScores(depth, scope.chunkCount());
    for (int node = Bitmaps.next(scope.nodes(), 0);
        node != NO_MORE_DOCS;
        node = Bitmaps.next(scope.nodes(), node + 1)) {
      offer(best, node, vectors.closeness(query, node, lanes));
    }
    return best.drain();
  }

  /**
   * Goes down the candidates until the errors seen so far could not lift the next into the results.
   */
  private Verdict rescore(
      long[] candidates, Estimator estimator, int depth, float floor, TopScores best) {
    for (int ahead = 0; ahead < Math.min(candidates.length, depth + LEAST_RESCORED / 2); ahead++) {
      // Stored only to keep the compiler from dropping the reads.
      lanes[0] += vectors.touch(TopScores.number(candidates[ahead]));
    }
    double squaredErrors = 0;
    int i = 0;
    for (; i < candidates.length; i++) {
      float estimate = TopScores.score(candidates[i]) + estimator.constant();
      if (i >= LEAST_RESCORED
          && vectors.similarity(estimate + ERROR_MARGIN * (float) Math.sqrt(squaredErrors / i))
              < Math.max(floor, best.floor())) {
        break;
      }

      int node = TopScores.number(candidates[i]);
      float closeness = vectors.closeness(query, node, lanes);
      squaredErrors += (double) (closeness - estimate) * (closeness - estimate);
      offer(best, node, closeness);
    }
    // The last few of a walk may be nodes that it only passed through.
    float spread = TopScores.score(candidates[0]) - TopScores.score(candidates[i - 1]);
    if (i >= candidates.length - depth && spread < ERROR_MARGIN * Math.sqrt(squaredErrors / i)) {
      return Verdict.ALL_ALIKE;
    }
    return i < candidates.length ? Verdict.CONCLUSIVE : Verdict.RAN_OUT;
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
