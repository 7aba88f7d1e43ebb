package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.Layouts;

/** Estimates one query's closeness to nodes from their codes. Each thread keeps one. */
final class Estimator {

  private final float[] scratch = new float[Kernels.SCRATCH];
  private int dimensions;
  private short[] weights = new short[0];
  private int[] sums = new int[0];
  private float[] scaled = new float[0];
  private long rows;
  private long factors;
  private int rowBytes;
  private float unit;
  private float middle;
  private float meanWeight;
  private float constant;

  /**
   * The error grows with the part of the query that meets the codes, so the mean is taken out
   * first.
   */
  Estimator aim(Codes codes, float[] query) {
    rows = codes.rows.address();
    factors = codes.factors.address();
    rowBytes = codes.codebook.rowBytes();
    if (dimensions != query.length) {
      dimensions = query.length;
      scaled = new float[codes.codebook.paddedDimensions()];
      weights = new short[scaled.length];
    }
    if (codes.metric == Metric.L2) {
      constant = -Kernels.BEST.squaredDistance(query, codes.mean.address(), scratch) / 2;
      meanWeight = 1;
    } else {
      constant = Kernels.BEST.dot(query, codes.mean.address(), scratch);
      meanWeight = codes.meanSquares > Float.MIN_NORMAL ? constant / codes.meanSquares : 0;
    }
    float largest =
        Kernels.BEST.scale(
            query, meanWeight, codes.codebook.mean(), codes.codebook.steps(), scaled);
    unit = Math.max(1e-30f, largest) / Kernels.LARGEST_WEIGHT;
    middle = Codebook.MIDDLE_CODE * Kernels.BEST.writeWeights(scaled, 1 / unit, weights);
    return this;
  }

  /** Each node's closeness less {@link #constant}, which would only cost precision. */
  void estimate(int[] nodes, int from, int to, float[] into) {
    // Stored only to keep the compiler from dropping the reads.
    scratch[0] = touch(nodes, from, to);
    estimateCached(nodes, from, to, into);
  }

  /** The same for nodes that were touched or estimated a moment ago. */
  void estimateCached(int[] nodes, int from, int to, float[] into) {
    if (sums.length < to - from) {
      sums = new int[to - from];
    }
    Kernels.BEST.dotCodes(weights, rows, nodes, from, to, sums);
    for (int i = from; i < to; i++) {
      long both = Raw.MEMORY.get(Layouts.LONG, factors + (long) nodes[i] * Codes.FACTOR_BYTES);
      into[i - from] =
          Float.intBitsToFloat((int) both) * unit * (sums[i - from] - middle)
              + meanWeight * Float.intBitsToFloat((int) (both >> 32));
    }
  }

  /** How much of the mean was taken out of the query. */
  float meanWeight() {
    return meanWeight;
  }

  float constant() {
    return constant;
  }

  /** See {@link Raw#touchRows}. */
  int touch(int[] nodes, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += Raw.getInt(factors + (long) nodes[i] * Codes.FACTOR_BYTES);
    }
    return sum + Raw.touchRows(rows, rowBytes, nodes, from, to);
  }
}
