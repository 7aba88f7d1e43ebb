package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Estimates one query's closeness to nodes from their codes. Used by one thread, and reusable. */
final class Estimator {
  private final Codebook codebook;
  private final Metric metric;
  private final MemorySegment rows;
  private final MemorySegment factors;
  private final int rowBytes;
  private final short[] weights;
  private final float[] scaled;
  private float unit;
  private float middle;
  private float biasWeight;
  private float constant;

  Estimator(Codes codes, Metric metric) {
    this.codebook = codes.codebook();
    this.metric = metric;
    this.rows = codes.rows();
    this.factors = codes.factors();
    this.rowBytes = codebook.rowBytes();
    this.weights = new short[codebook.paddedDimensions()];
    this.scaled = new float[codebook.mean().length];
  }

  /**
   * The error grows with the part of the query that meets the codes, so the mean is taken out
   * first.
   */
  Estimator aimAt(float[] query) {
    float[] mean = codebook.mean();
    float[] steps = codebook.steps();
    double alongMean = 0;
    double meanSquares = 0;
    double distanceSquares = 0;
    for (int d = 0; d < query.length; d++) {
      double difference = query[d] - mean[d];
      alongMean += (double) query[d] * mean[d];
      meanSquares += (double) mean[d] * mean[d];
      distanceSquares += difference * difference;
    }
    biasWeight =
        metric == Metric.L2
            ? 1
            : meanSquares > Float.MIN_NORMAL ? (float) (alongMean / meanSquares) : 0;
    constant = (float) (metric == Metric.L2 ? -distanceSquares / 2 : alongMean);
    float largest = 1e-30f;
    for (int d = 0; d < query.length; d++) {
      scaled[d] = (query[d] - biasWeight * mean[d]) * steps[d];
      largest = Math.max(largest, Math.abs(scaled[d]));
    }
    unit = largest / Kernels.LARGEST_WEIGHT;
    float perUnit = 1 / unit;
    int sum = 0;
    for (int d = 0; d < query.length; d++) {
      int weight = Math.round(scaled[d] * perUnit);
      weights[d] = (short) weight;
      sum += weight;
    }
    middle = Codebook.MIDDLE_CODE * sum;
    return this;
  }

  /** The closeness, less {@link #constant}, which would only cost precision. */
  float estimate(int node) {
    float dot = unit * (Kernels.BEST.dotCodes(weights, rows, (long) node * rowBytes) - middle);
    long at = (long) node * Codes.FACTOR_BYTES;
    return factors.get(Layouts.FLOAT, at) * dot
        + biasWeight * factors.get(Layouts.FLOAT, at + Float.BYTES);
  }

  float constant() {
    return constant;
  }

  /** Reads a byte of each cache line that {@link #estimate} will need. Java has no prefetch. */
  int touch(int node) {
    int sum = factors.get(ValueLayout.JAVA_BYTE, (long) node * Codes.FACTOR_BYTES);
    long row = (long) node * rowBytes;
    for (int line = 0; line < rowBytes; line += Layouts.CACHE_LINE) {
      sum += rows.get(ValueLayout.JAVA_BYTE, row + line);
    }
    return sum;
  }
}
