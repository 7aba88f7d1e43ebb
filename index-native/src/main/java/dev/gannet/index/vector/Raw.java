package dev.gannet.index.vector;

import dev.gannet.index.format.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Off-heap memory by address. A search makes thousands of short reads, and checking a segment's
 * bounds and lifetime on each costs more than the arithmetic.
 *
 * <p>What makes it safe: {@link VectorIndex} checks every size and node number when it opens a
 * file, and a search holds a lease that keeps the memory from being freed.
 */
final class Raw {
  static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private Raw() {}

  static int getInt(long address) {
    return MEMORY.get(Layouts.INT, address);
  }

  static float getFloat(long address) {
    return MEMORY.get(Layouts.FLOAT, address);
  }

  /**
   * Reads a byte of each cache line of some rows, so that their misses overlap. Java has no
   * prefetch, and the caller must keep the result or the reads are dropped.
   */
  static int touchRows(long first, int rowBytes, int[] rows, int from, int to) {
    int sum = 0;
    // Three lines at a time, since a loop over so few costs more than the reads.
    for (int line = 0; line < rowBytes; line += 3 * Layouts.CACHE_LINE) {
      long second = Math.min(Layouts.CACHE_LINE, rowBytes - 1 - line);
      long third = Math.min(2 * Layouts.CACHE_LINE, rowBytes - 1 - line);
      for (int i = from; i < to; i++) {
        long at = first + line + (long) rows[i] * rowBytes;
        sum +=
            MEMORY.get(ValueLayout.JAVA_BYTE, at)
                + MEMORY.get(ValueLayout.JAVA_BYTE, at + second)
                + MEMORY.get(ValueLayout.JAVA_BYTE, at + third);
      }
    }
    return sum;
  }

  /** Aligned working space, freed when its owner is collected. */
  static MemorySegment scratch(int bytes) {
    return Arena.ofAuto().allocate(bytes, Layouts.CACHE_LINE);
  }
}
