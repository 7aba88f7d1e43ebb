package dev.gannet.index.vector;

import static dev.gannet.index.vector.Lanes.FLOATS;
import static dev.gannet.index.vector.Lanes.INTS;
import static dev.gannet.index.vector.Lanes.LONGS;
import static dev.gannet.index.vector.Lanes.SHORTS;
import static dev.gannet.index.vector.Raw.MEMORY;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.BIT_COUNT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The kernels on the Vector API. */
final class SimdKernels implements Kernels {
  private static final VectorSpecies<Short> HALF_SHORTS =
      VectorShape.forBitSize(Lanes.SHAPE.vectorBitSize() / 2).withLanes(short.class);

  /** Not a constant, or the compiler would unroll a loop that mostly runs three times. */
  private final int step = SHORTS.length();

  @Override
  public void dotCodes(short[] weights, long codes, int[] nodes, int from, int to, int[] sums) {
    int words = weights.length >> 2;
    for (int i = from; i < to; i++) {
      long row = codes + (long) nodes[i] * words * Short.BYTES;
      IntVector total = IntVector.zero(INTS);
      for (int word = 0; word < words; word += step) {
        ShortVector packed =
            ShortVector.fromMemorySegment(
                SHORTS, MEMORY, row + (long) word * Short.BYTES, LITTLE_ENDIAN);
        // Widened at once, before a fifth product could overflow 16 bits.
        IntVector pairs =
            packed
                .mul(ShortVector.fromArray(SHORTS, weights, word))
                .add(
                    packed
                        .lanewise(LSHR, 4)
                        .mul(ShortVector.fromArray(SHORTS, weights, word + words)))
                .add(
                    packed
                        .lanewise(LSHR, 8)
                        .mul(ShortVector.fromArray(SHORTS, weights, word + 2 * words))
                        .add(
                            packed
                                .lanewise(LSHR, 12)
                                .mul(ShortVector.fromArray(SHORTS, weights, word + 3 * words))))
                .reinterpretAsInts();
        total =
            total.add(pairs.lanewise(ASHR, 16).add(pairs.lanewise(LSHL, 16).lanewise(ASHR, 16)));
      }
      sums[i - from] = total.reduceLanes(VectorOperators.ADD);
    }
  }

  @Override
  public void countDisagreements(long[] planes, long rows, int[] nodes, int count, int[] sums) {
    int words = planes.length / PLANES;
    Arrays.fill(sums, 0, count, 0);
    // A register of every row at a time, so that the planes stay in registers.
    for (int word = 0; word < words; word += LONGS.length()) {
      LongVector low = LongVector.fromArray(LONGS, planes, word);
      LongVector middle = LongVector.fromArray(LONGS, planes, words + word);
      LongVector high = LongVector.fromArray(LONGS, planes, 2 * words + word);
      long first = rows + (long) word * Long.BYTES;
      long rowBytes = (long) words * Long.BYTES;
      for (int i = 0; i < count; i++) {
        LongVector signs =
            LongVector.fromMemorySegment(LONGS, MEMORY, first + nodes[i] * rowBytes, LITTLE_ENDIAN);
        sums[i] +=
            (int)
                signs
                    .lanewise(XOR, low)
                    .lanewise(BIT_COUNT)
                    .add(signs.lanewise(XOR, middle).lanewise(BIT_COUNT).lanewise(LSHL, 1))
                    .add(signs.lanewise(XOR, high).lanewise(BIT_COUNT).lanewise(LSHL, 2))
                    .reduceLanes(VectorOperators.ADD);
      }
    }
  }

  @Override
  public float scale(float[] query, float along, float[] mean, float[] steps, float[] into) {
    IntVector largest = IntVector.zero(INTS);
    int end = FLOATS.loopBound(query.length);
    for (int d = 0; d < end; d += FLOATS.length()) {
      FloatVector scaled =
          FloatVector.fromArray(FLOATS, query, d)
              .sub(FloatVector.fromArray(FLOATS, mean, d).mul(along))
              .mul(FloatVector.fromArray(FLOATS, steps, d));
      scaled.intoArray(into, d);
      largest = largest.max(scaled.reinterpretAsInts().and(Integer.MAX_VALUE));
    }
    return Math.max(
        Float.intBitsToFloat(largest.reduceLanes(VectorOperators.MAX)),
        ScalarKernels.scale(query, along, mean, steps, into, end));
  }

  @Override
  public int writeWeights(float[] values, float factor, short[] weights) {
    int words = values.length >> 2;
    IntVector sum = IntVector.zero(INTS);
    for (int word = 0; word < words; word += FLOATS.length()) {
      IntVector before = IntVector.zero(INTS);
      for (int d = word; d < values.length; d += words) {
        IntVector weight =
            FloatVector.fromArray(FLOATS, values, d)
                .mul(factor)
                .add(ROUNDER)
                .reinterpretAsInts()
                .sub(Float.floatToRawIntBits(ROUNDER));
        ((ShortVector)
                weight
                    .sub(before.lanewise(LSHL, 4))
                    .convertShape(VectorOperators.I2S, HALF_SHORTS, 0))
            .intoArray(weights, d);
        sum = sum.add(weight);
        before = weight;
      }
    }
    return sum.reduceLanes(VectorOperators.ADD);
  }

  @Override
  public float dot(float[] query, long vector, float[] scratch) {
    FloatVector total = FloatVector.zero(FLOATS);
    int i = 0;
    for (int end = FLOATS.loopBound(query.length); i < end; i += FLOATS.length()) {
      total =
          total.add(
              FloatVector.fromArray(FLOATS, query, i)
                  .mul(
                      FloatVector.fromMemorySegment(
                          FLOATS, MEMORY, vector + (long) i * Float.BYTES, LITTLE_ENDIAN)));
    }
    total.intoArray(scratch, 0);
    float sum = Lanes.sum(scratch);
    for (; i < query.length; i++) {
      sum += query[i] * Raw.getFloat(vector + (long) i * Float.BYTES);
    }
    return sum;
  }

  @Override
  public float squaredDistance(float[] query, long vector, float[] scratch) {
    FloatVector total = FloatVector.zero(FLOATS);
    int i = 0;
    for (int end = FLOATS.loopBound(query.length); i < end; i += FLOATS.length()) {
      FloatVector difference =
          FloatVector.fromArray(FLOATS, query, i)
              .sub(
                  FloatVector.fromMemorySegment(
                      FLOATS, MEMORY, vector + (long) i * Float.BYTES, LITTLE_ENDIAN));
      total = total.add(difference.mul(difference));
    }
    total.intoArray(scratch, 0);
    float sum = Lanes.sum(scratch);
    for (; i < query.length; i++) {
      float difference = query[i] - Raw.getFloat(vector + (long) i * Float.BYTES);
      sum += difference * difference;
    }
    return sum;
  }

  @Override
  public String describe() {
    return Lanes.SHAPE.vectorBitSize() + "-bit SIMD";
  }
}
