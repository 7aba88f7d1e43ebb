package dev.gannet.index.vector;

import dev.gannet.index.rank.TopScores;
import java.util.Arrays;

/** Chooses a node's neighbours so that they lie in different directions. Used by one thread. */
final class Pruner {
  private static final int MOST_CANDIDATES = Layer.WIDTH * (Layer.WIDTH + 1) + 1;

  /** Where lengths vary, one short or long vector shades all others, and would be the only link. */
  private static final int LEAST_DEGREE = 10;

  private final int[] nearest = new int[LEAST_DEGREE];
  private final FullVectors vectors;
  private final Codes codes;
  private final Estimator estimator = new Estimator();
  private final float[] vector;
  private final short[] codeRow;
  private final float[] scores = new float[MOST_CANDIDATES];

  private final int[] left = new int[MOST_CANDIDATES];
  private final float[] closeness = new float[MOST_CANDIDATES];
  private final long[] ranked = new long[MOST_CANDIDATES];

  Pruner(FullVectors vectors, Codes codes) {
    this.vectors = vectors;
    this.codes = codes;
    this.vector = new float[vectors.dimensions()];
    this.codeRow = new short[codes.codebook.rowBytes() / Short.BYTES];
  }

  /** Aims the estimator at a node, until the next call of any method. */
  Estimator aimAt(int node) {

    return estimator.aim(codes, vectors.copy(node, vector));
  }

  /** Chooses among the first {@code count} of {@code row} in place, and returns how many. */
  int prune(int node, int[] row, int count) {
    rank(node, row, 0, count);
    return chooseDiverse(count, row);
  }

  /** Chooses among the results of a walk towards the node last aimed at, and returns how many. */
  int choose(long[] found, int[] chosen) {
    for (int i = 0; i < found.length; i++) {
      left[i] = TopScores.number(found[i]);
      closeness[i] = TopScores.score(found[i]) + estimator.constant();
    }
    return chooseDiverse(found.length, chosen);
  }

  /**
   * Copies the nearest of some candidates into a row, from place {@code at}, until it is full.
   * Returns the row's length.
   */
  int fill(int node, int[] candidates, int from, int to, int[] row, int at) {
    int count = Math.min(to - from, row.length - at);
    if (count > 0) {
      rank(node, candidates, from, to);
      System.arraycopy(left, 0, row, at, count);
    }
    return at + count;
  }

  private void rank(int node, int[] candidates, int from, int to) {
    aimAt(node).estimate(candidates, from, to, scores);
    int count = to - from;
    for (int i = 0; i < count; i++) {
      ranked[i] = ~TopScores.pack(scores[i], candidates[from + i]);
    }
    Arrays.sort(ranked, 0, count);
    for (int i = 0; i < count; i++) {
      left[i] = TopScores.number(~ranked[i]);
      closeness[i] = TopScores.score(~ranked[i]) + estimator.constant();
    }
  }

  /**
   * Takes the nearest candidate, drops those that are nearer to it than to the node, and repeats.
   */
  private int chooseDiverse(int candidates, int[] chosen) {
    int spare = Math.min(candidates, LEAST_DEGREE);
    System.arraycopy(left, 0, nearest, 0, spare);
    int degree = 0;
    for (int count = candidates; count > 0 && degree < Layer.WIDTH; ) {
      chosen[degree++] = left[0];
      if (count > 1) {
        estimator
            .aim(codes, codes.decode(left[0], codeRow, vector))
            .estimateCached(left, 1, count, scores);
      }
      int kept = 0;
      for (int i = 1; i < count; i++) {
        int candidate = left[i];
        float toNode = closeness[i];
        left[kept] = candidate;
        closeness[kept] = toNode;
        kept += ~Float.floatToRawIntBits(toNode - (scores[i - 1] + estimator.constant())) >>> 31;
      }
      count = kept;
    }
    return topUp(chosen, degree, spare);
  }

  private int topUp(int[] chosen, int diverse, int spare) {
    int degree = diverse;
    // Both lists are in the same order, so one pass tells which are already chosen.
    for (int i = 0, next = 0; i < spare && degree < LEAST_DEGREE; i++) {
      if (next < diverse && chosen[next] == nearest[i]) {
        next++;
      } else {
        chosen[degree++] = nearest[i];
      }
    }
    return degree;
  }
}
