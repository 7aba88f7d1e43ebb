package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import java.util.Arrays;

/**
 * Turns a vector into 4-bit codes and two factors.
 *
 * <p>The codes hold the direction of the vector's residual from the mean, in steps of a third of
 * each dimension's deviation. The first factor scales them back so that the estimate is exact along
 * the residual itself (as in RaBitQ, Gao and Long 2024), which lets vectors be of any length. The
 * second is the part of the closeness that needs no query.
 */
record Codebook(float[] mean, float[] steps) {
  static final float MIDDLE_CODE = 7.5f;

  private static final int MOST_SAMPLES = 20_000;

  static Codebook train(FullVectors vectors) {
    int dimensions = vectors.dimensions();
    int stride = Math.max(1, vectors.size() / MOST_SAMPLES);
    int samples = Math.max(1, Math.ceilDiv(vectors.size(), stride));
    Codebook codebook = new Codebook(new float[dimensions], new float[dimensions]);
    float[] vector = new float[dimensions];
    for (int node = 0; node < vectors.size(); node += stride) {
      vectors.copy(node, vector);
      for (int d = 0; d < dimensions; d++) {
        codebook.mean[d] += vector[d] / samples;
      }
    }
    for (int node = 0; node < vectors.size(); node += stride) {
      codebook.toDirection(vectors.copy(node, vector));
      for (int d = 0; d < dimensions; d++) {
        codebook.steps[d] += vector[d] * vector[d];
      }
    }
    for (int d = 0; d < dimensions; d++) {
      codebook.steps[d] = (float) Math.max(1e-6, Math.sqrt(codebook.steps[d] / samples) / 3);
    }
    return codebook;
  }

  int paddedDimensions() {
    return Math.ceilDiv(mean.length, Kernels.CODE_BLOCK) * Kernels.CODE_BLOCK;
  }

  int rowBytes() {
    return paddedDimensions() / 2;
  }

  /** Fills a row of codes and its two factors, overwriting {@code vector}. */
  void encode(float[] vector, Metric metric, short[] row, float[] factors) {
    double length = toDirection(vector);
    Arrays.fill(row, (short) 0);
    double agreement = 0;
    double alongMean = 0;
    for (int d = 0, word = 0, shift = 0; d < vector.length; d++) {
      int code = Math.clamp((int) (vector[d] / steps[d] + 8), 0, 15);
      row[word] |= (short) (code << shift);
      if (++word == row.length) {
        word = 0;
        shift += 4;
      }
      agreement += vector[d] * (code - MIDDLE_CODE) * steps[d];
      alongMean += (double) vector[d] * mean[d];
    }
    factors[0] = agreement > 0 ? (float) (length / agreement) : 0;
    factors[1] = (float) (metric == Metric.L2 ? -length * length / 2 : alongMean * length);
  }

  /** Replaces a vector with its residual at unit length, and returns the length that it had. */
  private double toDirection(float[] vector) {
    double squares = 0;
    for (int d = 0; d < vector.length; d++) {
      vector[d] -= mean[d];
      squares += (double) vector[d] * vector[d];
    }
    double length = Math.sqrt(squares);
    double scale = length > 0 ? 1 / length : 0;
    for (int d = 0; d < vector.length; d++) {
      vector[d] = (float) (vector[d] * scale);
    }
    return length;
  }
}
