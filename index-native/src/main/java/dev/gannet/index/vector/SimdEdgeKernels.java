package dev.gannet.index.vector;

import static dev.gannet.index.vector.Lanes.FLOATS;
import static dev.gannet.index.vector.Lanes.INTS;
import static dev.gannet.index.vector.Raw.MEMORY;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/**
 * The edge kernels on the Vector API. Looked-up bytes are added two to a 16-bit lane; the upper
 * ones are also added apart, which lets the two be separated at the end.
 */
final class SimdEdgeKernels implements EdgeKernels {
  /**
   * AVX2 has no look-up across a whole register, so below 512 bits one table at a time is quicker.
   */
  private static final boolean WIDE = Lanes.BYTES == BLOCK;

  private static final short TWO_PICKS = 0x0f0f;
  private static final int[] EDGE_NUMBERS = IntStream.range(0, Layer.WIDTH).toArray();

  @Override
  public int pickBit(int edge, int table) {
    int lane = edge % 16 * 2 + edge / 16;
    return WIDE
        ? lane * Short.SIZE + table % 2 * Byte.SIZE + table / 2 * 4
        : table * TABLE * Byte.SIZE
            + lane % 8 * Short.SIZE
            + lane / 8 % 2 * Byte.SIZE
            + lane / 16 * 4;
  }

  @Override
  public void sumTables(long tables, long picks, int bytes, int[] sums) {
    if (WIDE) {
      sumFourAtOnce(tables, picks, bytes, sums);
    } else {
      sumOneByOne(tables, picks, bytes, sums);
    }
  }

  /** A 16-bit lane is one edge, and holds its picks from four tables. */
  private static void sumFourAtOnce(long tables, long picks, int bytes, int[] sums) {
    ShortVector both = ShortVector.zero(ShortVector.SPECIES_512);
    ShortVector upper = both;
    for (int i = 0; i < bytes; i += BLOCK) {
      ByteVector table =
          ByteVector.fromMemorySegment(ByteVector.SPECIES_512, MEMORY, tables + i, LITTLE_ENDIAN);
      ShortVector four =
          ShortVector.fromMemorySegment(ShortVector.SPECIES_512, MEMORY, picks + i, LITTLE_ENDIAN);
      ShortVector first =
          four.and(TWO_PICKS)
              .or((short) 0x1000)
              .reinterpretAsBytes()
              .selectFrom(table)
              .reinterpretAsShorts();
      ShortVector second =
          four.lanewise(LSHR, 4)
              .and(TWO_PICKS)
              .or((short) 0x3020)
              .reinterpretAsBytes()
              .selectFrom(table)
              .reinterpretAsShorts();
      both = both.add(first.add(second));
      upper = upper.add(first.lanewise(LSHR, 8).add(second.lanewise(LSHR, 8)));
    }
    both.sub(upper.lanewise(LSHL, 8)).add(upper).reinterpretAsInts().intoArray(sums, 0);
  }

  /** A 16-bit lane holds four edges' picks from one table. */
  private static void sumOneByOne(long tables, long picks, int bytes, int[] sums) {
    ShortVector firstBoth = ShortVector.zero(ShortVector.SPECIES_128);
    ShortVector firstUpper = firstBoth;
    ShortVector secondBoth = firstBoth;
    ShortVector secondUpper = firstBoth;
    for (int i = 0; i < bytes; i += TABLE) {
      ByteVector table =
          ByteVector.fromMemorySegment(ByteVector.SPECIES_128, MEMORY, tables + i, LITTLE_ENDIAN);
      ShortVector four =
          ShortVector.fromMemorySegment(ShortVector.SPECIES_128, MEMORY, picks + i, LITTLE_ENDIAN);
      ShortVector first =
          four.and(TWO_PICKS).reinterpretAsBytes().selectFrom(table).reinterpretAsShorts();
      ShortVector second =
          four.lanewise(LSHR, 4)
              .and(TWO_PICKS)
              .reinterpretAsBytes()
              .selectFrom(table)
              .reinterpretAsShorts();
      firstBoth = firstBoth.add(first);
      firstUpper = firstUpper.add(first.lanewise(LSHR, 8));
      secondBoth = secondBoth.add(second);
      secondUpper = secondUpper.add(second.lanewise(LSHR, 8));
    }
    firstBoth.sub(firstUpper.lanewise(LSHL, 8)).reinterpretAsInts().intoArray(sums, 0);
    firstUpper.reinterpretAsInts().intoArray(sums, 4);
    secondBoth.sub(secondUpper.lanewise(LSHL, 8)).reinterpretAsInts().intoArray(sums, 8);
    secondUpper.reinterpretAsInts().intoArray(sums, 12);
  }

  @Override
  public int writeKeys(
      int[] sums,
      long row,
      float unit,
      float offset,
      float gain,
      float closeness,
      int[] keys,
      int at) {
    IntVector greatest = IntVector.broadcast(INTS, Integer.MIN_VALUE);
    for (int edge = 0; edge < Layer.WIDTH; edge += INTS.length()) {
      long slot = row + (long) edge * Float.BYTES;
      FloatVector sum =
          IntVector.fromArray(INTS, sums, edge & 15)
              .lanewise(LSHR, edge & 16)
              .and(0xffff)
              .convert(VectorOperators.I2F, 0)
              .reinterpretAsFloats();
      IntVector bits =
          sum.mul(unit)
              .add(offset)
              .mul(
                  FloatVector.fromMemorySegment(FLOATS, MEMORY, slot + Edges.SCALES, LITTLE_ENDIAN))
              .add(
                  FloatVector.fromMemorySegment(FLOATS, MEMORY, slot + Edges.BIASES, LITTLE_ENDIAN))
              .mul(gain)
              .add(closeness)
              .reinterpretAsInts();
      IntVector key =
          bits.lanewise(VectorOperators.XOR, bits.lanewise(ASHR, 31).lanewise(LSHR, 1))
              .and(-Layer.WIDTH)
              .or(IntVector.fromArray(INTS, EDGE_NUMBERS, edge));
      key.intoArray(keys, at + edge);
      greatest = greatest.max(key);
    }
    return greatest.reduceLanes(VectorOperators.MAX);
  }

  @Override
  public int greatestBelow(int[] keys, int at, int limit) {
    IntVector greatest = IntVector.broadcast(INTS, Integer.MIN_VALUE);
    for (int edge = 0; edge < Layer.WIDTH; edge += INTS.length()) {
      IntVector some = IntVector.fromArray(INTS, keys, at + edge);
      greatest = greatest.blend(greatest.max(some), some.lt(limit));
    }
    return greatest.reduceLanes(VectorOperators.MAX);
  }

  @Override
  public void describeStep(long from, long to, int[] signs, float[] sums) {
    FloatVector squares = FloatVector.zero(FLOATS);
    FloatVector magnitudes = squares;
    FloatVector signed = squares;
    int bits = 0;
    for (int d = 0; d < signs.length * 16; d += FLOATS.length()) {
      FloatVector start =
          FloatVector.fromMemorySegment(
              FLOATS, MEMORY, from + (long) d * Float.BYTES, LITTLE_ENDIAN);
      FloatVector step =
          FloatVector.fromMemorySegment(FLOATS, MEMORY, to + (long) d * Float.BYTES, LITTLE_ENDIAN)
              .sub(start);
      VectorMask<Float> rises = step.compare(VectorOperators.GT, 0f);
      bits = (bits | (int) rises.toLong() << 16) >>> FLOATS.length();
      signs[d >> 4] = bits;
      squares = squares.add(step.mul(step));
      magnitudes = magnitudes.add(step.abs());
      signed = signed.add(start.neg().blend(start, rises));
    }
    squares.intoArray(sums, 0);
    float sumOfSquares = Lanes.sum(sums);
    magnitudes.intoArray(sums, 0);
    float sumOfMagnitudes = Lanes.sum(sums);
    signed.intoArray(sums, 0);
    sums[2] = Lanes.sum(sums);
    sums[1] = sumOfMagnitudes;
    sums[0] = sumOfSquares;
  }
}
