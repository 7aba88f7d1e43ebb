package dev.gannet.index.vector;

import org.slf4j.LoggerFactory;

/**
 * The arithmetic of vector search. A {@code long} operand is an address; see {@link Raw}.
 *
 * <p>A row of codes is 16-bit words of four 4-bit codes. With {@code w} words in a row, word {@code
 * j} holds dimensions {@code j}, {@code j+w}, {@code j+2w} and {@code j+3w}, lowest bits first, so
 * one layout suits every SIMD width.
 */
public interface Kernels {
  /** Four products of a weight and a code up to 15 must fit a signed 16-bit sum. */
  int LARGEST_WEIGHT = Short.MAX_VALUE / (4 * 15);

  /** Rows of codes are padded to this many dimensions: one cache line, and the widest register. */
  int CODE_BLOCK = 128;

  /** The bits of each of a query's levels, when it meets {@link Signs}. */
  int PLANES = 3;

  /** The floats of scratch space that a float kernel needs. */
  int SCRATCH = 16;

  /** Chosen once, so that the compiler can inline it. */
  Kernels BEST = choose();

  /**
   * For each of some nodes, the exact sum of each weight times its code.
   *
   * @param weights as {@link #writeWeights} left them
   */
  void dotCodes(short[] weights, long codes, int[] nodes, int from, int to, int[] sums);

  /**
   * For each of the first {@code count} nodes, the bits in which its row differs from each plane,
   * weighted 1, 2 and 4.
   *
   * @param planes {@link #PLANES} of them, each as long as a row: whole cache lines
   */
  void countDisagreements(long[] planes, long rows, int[] nodes, int count, int[] sums);

  /** Writes {@code (query - along * mean) * steps}, and returns its largest magnitude. */
  float scale(float[] query, float along, float[] mean, float[] steps, float[] into);

  /**
   * Rounds a padded row of values times {@code factor} to weights, and returns their sum.
   *
   * <p>It spares {@link #dotCodes} its masks. A shifted word still holds the codes above the one
   * wanted, 16 times over; so each weight gives up 16 times the one before it, and modulo 2^16 they
   * cancel.
   */
  int writeWeights(float[] values, float factor, short[] weights);

  /** Adding this to a small float leaves it, rounded, in the low bits. SIMD has no Math.round. */
  float ROUNDER = 0x1.8p23f;

  static int round(float value) {
    return Float.floatToRawIntBits(value + ROUNDER) - Float.floatToRawIntBits(ROUNDER);
  }

  float dot(float[] query, long vector, float[] scratch);

  float squaredDistance(float[] query, long vector, float[] scratch);

  String describe();

  private static Kernels choose() {
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()) {
      return new SimdKernels();
    }
    LoggerFactory.getLogger(Kernels.class)
        .warn(
            "Vector search runs without SIMD; start Java with --add-modules=jdk.incubator.vector.");
    return new ScalarKernels();
  }
}
