package dev.gannet.index.vector;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.gannet.index.format.Layouts;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The kernels on the Vector API, at the processor's width up to 512 bits. */
final class SimdKernels implements Kernels {
  private static final VectorShape SHAPE =
      VectorShape.forBitSize(
          Math.min(512, Integer.highestOneBit(ShortVector.SPECIES_PREFERRED.vectorBitSize())));
  private static final VectorSpecies<Short> SHORTS = SHAPE.withLanes(short.class);
  private static final VectorSpecies<Integer> INTS = SHAPE.withLanes(int.class);
  private static final VectorSpecies<Float> FLOATS = SHAPE.withLanes(float.class);
  private static final short CODE = 15;

  @Override
  public int dotCodes(short[] weights, MemorySegment codes, long offset) {
    int words = weights.length >> 2;
    IntVector total = IntVector.zero(INTS);
    for (int i = 0; i < words; i += SHORTS.length()) {
      ShortVector packed =
          ShortVector.fromMemorySegment(
              SHORTS, codes, offset + (long) i * Short.BYTES, LITTLE_ENDIAN);
      ShortVector sums =
          packed
              .and(CODE)
              .mul(ShortVector.fromArray(SHORTS, weights, i))
              .add(
                  packed
                      .lanewise(VectorOperators.LSHR, 4)
                      .and(CODE)
                      .mul(ShortVector.fromArray(SHORTS, weights, i + words)))
              .add(
                  packed
                      .lanewise(VectorOperators.LSHR, 8)
                      .and(CODE)
                      .mul(ShortVector.fromArray(SHORTS, weights, i + 2 * words)))
              .add(
                  packed
                      .lanewise(VectorOperators.LSHR, 12)
                      .mul(ShortVector.fromArray(SHORTS, weights, i + 3 * words)));
      // Widened at once, before a fifth product could overflow 16 bits.
      IntVector pairs = sums.reinterpretAsInts();
      total =
          total
              .add(pairs.lanewise(VectorOperators.ASHR, 16))
              .add(pairs.lanewise(VectorOperators.LSHL, 16).lanewise(VectorOperators.ASHR, 16));
    }
    return total.reduceLanes(VectorOperators.ADD);
  }

  @Override
  public float dot(float[] query, MemorySegment vectors, long offset, float[] scratch) {
    FloatVector total = FloatVector.zero(FLOATS);
    int i = 0;
    for (int end = FLOATS.loopBound(query.length); i < end; i += FLOATS.length()) {
      total =
          total.add(
              FloatVector.fromArray(FLOATS, query, i)
                  .mul(
                      FloatVector.fromMemorySegment(
                          FLOATS, vectors, offset + (long) i * Float.BYTES, LITTLE_ENDIAN)));
    }
    total.intoArray(scratch, 0);
    float sum = sumLanes(scratch);
    for (; i < query.length; i++) {
      sum += query[i] * vectors.get(Layouts.FLOAT, offset + (long) i * Float.BYTES);
    }
    return sum;
  }

  @Override
  public float squaredDistance(float[] query, MemorySegment vectors, long offset, float[] scratch) {
    FloatVector total = FloatVector.zero(FLOATS);
    int i = 0;
    for (int end = FLOATS.loopBound(query.length); i < end; i += FLOATS.length()) {
      FloatVector difference =
          FloatVector.fromArray(FLOATS, query, i)
              .sub(
                  FloatVector.fromMemorySegment(
                      FLOATS, vectors, offset + (long) i * Float.BYTES, LITTLE_ENDIAN));
      total = total.add(difference.mul(difference));
    }
    total.intoArray(scratch, 0);
    float sum = sumLanes(scratch);
    for (; i < query.length; i++) {
      float difference = query[i] - vectors.get(Layouts.FLOAT, offset + (long) i * Float.BYTES);
      sum += difference * difference;
    }
    return sum;
  }

  /**
   * {@code reduceLanes} adds in another order once compiled, and scores would drift while warming
   * up.
   */
  private static float sumLanes(float[] lanes) {
    float sum = 0;
    for (int i = 0; i < FLOATS.length(); i += 2) {
      sum += lanes[i] + lanes[i + 1];
    }
    return sum;
  }

  @Override
  public String describe() {
    return SHAPE.vectorBitSize() + "-bit SIMD";
  }
}
