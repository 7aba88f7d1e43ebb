package dev.gannet.index.vector;

import dev.gannet.index.format.Layouts;

/** The plain reference that the SIMD kernels are tested against. */
public final class ScalarKernels implements Kernels {
  @Override
  public void dotCodes(short[] weights, long codes, int[] nodes, int from, int to, int[] sums) {
    int words = weights.length / 4;
    for (int i = from; i < to; i++) {
      sums[i - from] = 0;
      for (int word = 0; word < words; word++) {
        int packed =
            Short.toUnsignedInt(
                Raw.MEMORY.get(
                    Layouts.SHORT, codes + ((long) nodes[i] * words + word) * Short.BYTES));
        int four = 0;
        for (int code = 0; code < 4; code++) {
          four += (packed >> (4 * code)) * weights[word + code * words];
        }
        sums[i - from] += (short) four;
      }
    }
  }

  @Override
  public void countDisagreements(long[] planes, long rows, int[] nodes, int count, int[] sums) {
    int words = planes.length / PLANES;
    for (int i = 0; i < count; i++) {
      sums[i] = 0;
      for (int word = 0; word < words; word++) {
        long signs =
            Raw.MEMORY.get(Layouts.LONG, rows + ((long) nodes[i] * words + word) * Long.BYTES);
        for (int plane = 0; plane < PLANES; plane++) {
          sums[i] += Long.bitCount(signs ^ planes[plane * words + word]) << plane;
        }
      }
    }
  }

  @Override
  public float scale(float[] query, float along, float[] mean, float[] steps, float[] into) {
    return scale(query, along, mean, steps, into, 0);
  }

  /** From one dimension on. */
  static float scale(
      float[] query, float along, float[] mean, float[] steps, float[] into, int from) {
    float largest = 0;
    for (int d = from; d < query.length; d++) {
      into[d] = (query[d] - along * mean[d]) * steps[d];
      largest = Math.max(largest, Math.abs(into[d]));
    }
    return largest;
  }

  @Override
  public int writeWeights(float[] values, float factor, short[] weights) {
    int words = values.length / 4;
    int sum = 0;
    for (int d = 0; d < values.length; d++) {
      int weight = Kernels.round(values[d] * factor);
      weights[d] =
          (short) (weight - (d < words ? 0 : 16 * Kernels.round(values[d - words] * factor)));
      sum += weight;
    }
    return sum;
  }

  @Override
  public float dot(float[] query, long vector, float[] scratch) {
    float sum = 0;
    for (int i = 0; i < query.length; i++) {
      sum += query[i] * Raw.getFloat(vector + (long) i * Float.BYTES);
    }
    return sum;
  }

  @Override
  public float squaredDistance(float[] query, long vector, float[] scratch) {
    float sum = 0;
    for (int i = 0; i < query.length; i++) {
      float difference = query[i] - Raw.getFloat(vector + (long) i * Float.BYTES);
      sum += difference * difference;
    }
    return sum;
  }

  @Override
  public String describe() {
    return "scalar";
  }
}
