package dev.gannet.index.vector;

import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Every node's row of 4-bit codes, and its two factors. See {@link Codebook}. */
record Codes(Codebook codebook, MemorySegment rows, MemorySegment factors) {
  static final int FACTOR_BYTES = 2 * Float.BYTES;

  static Codes encode(FullVectors vectors, Arena arena, BuildControl control) {
    Codebook codebook = Codebook.train(vectors);
    long nodes = vectors.size();
    Codes codes =
        new Codes(
            codebook,
            HotMemory.allocate(nodes * codebook.rowBytes(), arena),
            HotMemory.allocate(nodes * FACTOR_BYTES, arena));
    float[] vector = new float[vectors.dimensions()];
    short[] row = new short[codebook.rowBytes() / Short.BYTES];
    float[] factors = new float[2];
    for (int node = 0; node < nodes; node++) {
      control.checkpoint();
      codebook.encode(vectors.copy(node, vector), vectors.metric(), row, factors);
      MemorySegment.copy(
          row, 0, codes.rows, Layouts.SHORT, (long) node * codebook.rowBytes(), row.length);
      MemorySegment.copy(factors, 0, codes.factors, Layouts.FLOAT, (long) node * FACTOR_BYTES, 2);
    }
    return codes;
  }
}
