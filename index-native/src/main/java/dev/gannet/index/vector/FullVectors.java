package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.MemorySegment;
import java.util.DoubleSummaryStatistics;

/** A segment's distinct vectors at full precision, one after another. Each is a node. */
record FullVectors(MemorySegment values, int dimensions, Metric metric) {
  private static final int LENGTH_SAMPLES = 256;

  /** In typical lengths. */
  private static final double HUB_LENGTH = 1.25;

  int size() {
    return (int) (values.byteSize() / ((long) dimensions * Float.BYTES));
  }

  float[] copy(int node, float[] into) {
    MemorySegment.copy(values, Layouts.FLOAT, offset(node), into, 0, dimensions);
    return into;
  }

  /** The dot product, or minus half the squared distance: what the codes estimate. */
  float closeness(float[] query, int node, float[] scratch) {
    long vector = values.address() + offset(node);
    return metric == Metric.L2
        ? -0.5f * Kernels.BEST.squaredDistance(query, vector, scratch)
        : Kernels.BEST.dot(query, vector, scratch);
  }

  /** The score that users see. Adding zero keeps -0.0 from sorting below 0.0. */
  float similarity(float closeness) {
    return (metric == Metric.L2 ? (float) -Math.sqrt(Math.max(0, -2.0 * closeness)) : closeness)
        + 0f;
  }

  /** The inverse of {@link #similarity}. */
  float closenessAt(float similarity) {
    return metric == Metric.L2 ? -0.5f * similarity * similarity : similarity;
  }

  /**
   * Whether a few long vectors are close to nearly everything, as under an unnormalised dot
   * product.
   */
  boolean hasHubs() {
    if (metric != Metric.DOT) {
      return false;
    }
    float[] vector = new float[dimensions];
    float[] scratch = new float[Kernels.SCRATCH];
    DoubleSummaryStatistics squares = new DoubleSummaryStatistics();
    for (int node = 0; node < size(); node += Math.max(1, size() / LENGTH_SAMPLES)) {
      squares.accept(closeness(copy(node, vector), node, scratch));
    }
    return squares.getMax() > HUB_LENGTH * HUB_LENGTH * squares.getAverage();
  }

  /** Starts the slow part of reading a mapped vector: finding its page. */
  int touch(int node) {
    return Raw.getInt(values.address() + offset(node));
  }

  private long offset(int node) {
    return (long) node * dimensions * Float.BYTES;
  }
}
