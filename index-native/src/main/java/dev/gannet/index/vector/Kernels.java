package dev.gannet.index.vector;

import java.lang.foreign.MemorySegment;
import org.slf4j.LoggerFactory;

/**
 * The arithmetic of vector search. Stored operands are read in place, at a byte offset.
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

  /** The floats of scratch space that a float kernel needs. */
  int SCRATCH = 16;

  /** Chosen once, so that the compiler can inline it. */
  Kernels BEST = choose();

  /** The exact sum of each weight times its code. */
  int dotCodes(short[] weights, MemorySegment codes, long offset);

  float dot(float[] query, MemorySegment vectors, long offset, float[] scratch);

  float squaredDistance(float[] query, MemorySegment vectors, long offset, float[] scratch);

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
