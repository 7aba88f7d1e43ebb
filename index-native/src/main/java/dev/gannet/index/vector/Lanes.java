package dev.gannet.index.vector;

import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The SIMD registers in use: the processor's width, up to 512 bits. */
final class Lanes {
  static final VectorShape SHAPE =
      VectorShape.forBitSize(
          Math.min(512, Integer.highestOneBit(ShortVector.SPECIES_PREFERRED.vectorBitSize())));
  static final VectorSpecies<Short> SHORTS = SHAPE.withLanes(short.class);
  static final VectorSpecies<Integer> INTS = SHAPE.withLanes(int.class);
  static final VectorSpecies<Long> LONGS = SHAPE.withLanes(long.class);
  static final VectorSpecies<Float> FLOATS = SHAPE.withLanes(float.class);
  static final int BYTES = SHAPE.vectorBitSize() / Byte.SIZE;

  private Lanes() {}

  /**
   * {@code reduceLanes} adds in another order once compiled, and scores would drift while warming
   * up.
   */
  static float sum(float[] lanes) {
    float sum = 0;
    for (int i = 0; i < FLOATS.length(); i += 2) {
      sum += lanes[i] + lanes[i + 1];
    }
    return sum;
  }
}
