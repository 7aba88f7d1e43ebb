package dev.gannet.index.vector;

/**
 * The arithmetic of the {@link Edges edge layout}. A {@code long} operand is an address.
 *
 * <p>A query is one 16-byte table for every four dimensions, and an edge's four signs there pick an
 * entry. The layout is never stored, so each implementation arranges the picks to suit itself.
 */
public interface EdgeKernels {
  /** The entries of a table. */
  int TABLE = 16;

  /** Four tables' picks for 32 edges fill a cache line. */
  int BLOCK = 4 * TABLE;

  /** Chosen once, so that the compiler can inline it. */
  EdgeKernels BEST =
      Kernels.BEST instanceof ScalarKernels ? new ScalarEdgeKernels() : new SimdEdgeKernels();

  /** Where, in bits from the start of a block, an edge's pick from one of its four tables lies. */
  int pickBit(int edge, int table);

  /**
   * Sums each edge's entries, modulo 2^16. Element {@code i} of the 16 sums holds edge {@code i},
   * and edge {@code i+16} in its upper half.
   *
   * @param bytes the size of the tables, and of the picks: whole blocks
   */
  void sumTables(long tables, long picks, int bytes, int[] sums);

  /**
   * Writes a row's 32 {@link Leads keys}, and returns the greatest. An edge's estimate is {@code
   * closeness + gain * (scale * (sum * unit + offset) + bias)}.
   */
  int writeKeys(
      int[] sums,
      long row,
      float unit,
      float offset,
      float gain,
      float closeness,
      int[] keys,
      int at);

  /** The greatest of 32 keys that is below {@code limit}, or the least integer. */
  int greatestBelow(int[] keys, int at, int limit);

  /**
   * Describes the step between two vectors whose length is a multiple of 16.
   *
   * @param signs receives a set bit for each dimension that rises, 16 to an element
   * @param sums receives the sum of the step's squares, the sum of its magnitudes, and the sum of
   *     {@code from} under its signs; it must be as long as {@link Kernels#SCRATCH}
   */
  void describeStep(long from, long to, int[] signs, float[] sums);
}
