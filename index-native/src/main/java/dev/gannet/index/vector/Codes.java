package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Every node's row of 4-bit codes, and its two factors. See {@link Codebook}. */
final class Codes {
  static final int FACTOR_BYTES = 2 * Float.BYTES;

  final Codebook codebook;
  final Metric metric;
  final MemorySegment rows;
  final MemorySegment factors;

  /** The codebook's mean where the kernels can read it, and its squared length. */
  final MemorySegment mean;

  final float meanSquares;

  Codes(Codebook codebook, Metric metric, MemorySegment rows, MemorySegment factors, Arena arena) {
    this.codebook = codebook;
    this.metric = metric;
    this.rows = rows;
    this.factors = factors;
    this.mean = arena.allocateFrom(ValueLayout.JAVA_FLOAT, codebook.mean());
    this.meanSquares =
        Kernels.BEST.dot(codebook.mean(), mean.address(), new float[Kernels.SCRATCH]);
  }

  static Codes encode(FullVectors vectors, Arena arena, BuildControl control) {
    Codebook codebook = Codebook.train(vectors);
    long nodes = vectors.size();
    Codes codes =
        new Codes(
            codebook,
            vectors.metric(),
            HotMemory.allocate(nodes * codebook.rowBytes(), arena),
            HotMemory.allocate(nodes * FACTOR_BYTES, arena),
            arena);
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

  float bias(int node) {
    return factors.get(Layouts.FLOAT, (long) node * FACTOR_BYTES + Float.BYTES);
  }

  /**
   * A node's vector as far as its codes tell, for when reading the real one would miss the cache.
   */
  float[] decode(int node, short[] row, float[] into) {
    MemorySegment.copy(rows, Layouts.SHORT, (long) node * codebook.rowBytes(), row, 0, row.length);
    float scale = factors.get(Layouts.FLOAT, (long) node * FACTOR_BYTES);
    float[] means = codebook.mean();
    float[] steps = codebook.steps();
    for (int first = 0, shift = 0; first < into.length; first += row.length, shift += 4) {
      for (int word = 0, words = Math.min(row.length, into.length - first); word < words; word++) {
        into[first + word] = (row[word] >> shift) & 15;
      }
    }
    for (int d = 0; d < into.length; d++) {
      into[d] = means[d] + scale * steps[d] * (into[d] - Codebook.MIDDLE_CODE);
    }
    return into;
  }
}
