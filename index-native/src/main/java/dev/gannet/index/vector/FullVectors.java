package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.MemorySegment;

/** A segment's distinct vectors at full precision, one after another. Each is a node. */
record FullVectors(MemorySegment values, int dimensions, Metric metric) {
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

  /** Starts the slow part of reading a mapped vector: finding its page. */
  int touch(int node) {
    return Raw.getInt(values.address() + offset(node));
  }

  private long offset(int node) {
    return (long) node * dimensions * Float.BYTES;
  }
}
