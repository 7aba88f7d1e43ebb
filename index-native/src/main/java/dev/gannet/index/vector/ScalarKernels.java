package dev.gannet.index.vector;

import dev.gannet.index.format.Layouts;
import java.lang.foreign.MemorySegment;

/** The plain reference that the SIMD kernels are tested against. */
final class ScalarKernels implements Kernels {

  @Override
  public int dotCodes(short[] weights, MemorySegment codes, long offset) {
    int words = weights.length / 4;
    int sum = 0;
    for (int dimension = 0; dimension < weights.length; dimension++) {
      short word = codes.get(Layouts.SHORT, offset + (long) (dimension % words) * Short.BYTES);
      sum += weights[dimension] * ((word >> (4 * (dimension / words))) & 15);
    }
    return sum;
  }

  @Override
  public float dot(float[] query, MemorySegment vectors, long offset, float[] scratch) {
    float sum = 0;
    for (int i = 0; i < query.length; i++) {
      sum += query[i] * vectors.get(Layouts.FLOAT, offset + (long) i * Float.BYTES);
    }
    return sum;
  }

  @Override
  public float squaredDistance(float[] query, MemorySegment vectors, long offset, float[] scratch) {
    float sum = 0;
    for (int i = 0; i < query.length; i++) {
      float difference = query[i] - vectors.get(Layouts.FLOAT, offset + (long) i * Float.BYTES);
      sum += difference * difference;
    }
    return sum;
  }

  @Override
  public String describe() {
    return "scalar";
  }
}
