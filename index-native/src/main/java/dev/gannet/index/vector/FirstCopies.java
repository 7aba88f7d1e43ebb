package dev.gannet.index.vector;

import java.util.Arrays;
import java.util.List;

/**
 * Finds the first chunk that had each vector. It holds no vector and no object for one, which a
 * collection in the middle of a long merge would have to copy while searches wait.
 */
final class FirstCopies {
  private final List<float[]> vectors;

  /** Open addressing. Each entry is a hash above one more than a chunk's number, or zero. */
  private final long[] table;

  FirstCopies(List<float[]> vectors) {
    this.vectors = vectors;
    this.table = new long[Math.max(1, 2 * vectors.size())];
  }

  /** The earliest chunk given with an equal vector, which may be this one. */
  int of(int chunk, float[] vector) {
    int hash = hash(vector);
    int slot = Math.floorMod(hash, table.length);
    for (; table[slot] != 0; slot = (slot + 1) % table.length) {
      int earlier = (int) table[slot] - 1;
      if ((int) (table[slot] >> 32) == hash && Arrays.equals(vectors.get(earlier), vector)) {
        return earlier;
      }
    }
    table[slot] = (long) hash << 32 | (chunk + 1);
    return chunk;
  }

  /** {@link Arrays#hashCode} collides badly on vectors of a few round values, such as +1 and -1. */
  private static int hash(float[] vector) {
    long hash = 0;
    for (float value : vector) {
      hash = Long.rotateLeft((hash + Float.floatToIntBits(value)) * 0x9e3779b97f4a7c15L, 29);
    }
    return Long.hashCode(hash);
  }
}
