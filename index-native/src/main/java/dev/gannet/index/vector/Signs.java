package dev.gannet.index.vector;

import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Layouts;
import dev.gannet.index.format.SegmentFileWriter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * One bit for each dimension of every node's rotated residual (RaBitQ, Gao and Long 2024). That is
 * too rough to rank by, but its error is known for any data, so it lets a scan rule out most nodes
 * after reading one cache line of each.
 *
 * <pre>
 * signs  set where the rotated residual is positive, lowest bit first. The rotation adds as many
 *        dimensions as fill the row to whole cache lines, and each lowers the error.
 * scale  a float: what a unit of the query along the signs adds to the closeness
 * bias   a float, as in the {@link Codebook}
 * </pre>
 */
record Signs(MemorySegment rows, int rowBytes, Rotation rotation) {
  /** Aiming at the signs takes as long as estimating about half as many nodes from their codes. */
  static final int FEWEST_NODES = 512;

  static Signs over(MemorySegment rows, Codebook codebook) {
    int rowBytes = rowBytes(codebook);
    return new Signs(rows, rowBytes, new Rotation(codebook.mean(), bits(rowBytes)));
  }

  static int rowBytes(Codebook codebook) {
    return Math.ceilDiv(
            codebook.mean().length + Codes.FACTOR_BYTES * Byte.SIZE, Layouts.CACHE_LINE * Byte.SIZE)
        * Layouts.CACHE_LINE;
  }

  /** With few dimensions, a row of signs is no shorter than a row of codes. */
  static boolean payFor(int nodes, Codebook codebook) {
    return nodes >= FEWEST_NODES && rowBytes(codebook) < codebook.rowBytes();
  }

  static void write(SegmentFileWriter out, FullVectors vectors, Codes codes, BuildControl control)
      throws IOException {
    int bits = bits(rowBytes(codes.codebook));
    Rotation rotation = new Rotation(codes.codebook.mean(), bits);
    float[] vector = new float[vectors.dimensions()];
    float[] buffer = new float[bits];
    float[] spare = new float[bits];
    for (int node = 0; node < vectors.size(); node++) {
      control.checkpoint();
      float[] rotated = rotation.apply(vectors.copy(node, vector), 1, 1, buffer, spare);
      double squares = 0;
      double magnitudes = 0;
      for (int first = 0; first < bits; first += Long.SIZE) {
        long negative = 0;
        for (int bit = 0; bit < Long.SIZE; bit++) {
          float value = rotated[first + bit];
          negative |= (long) (Float.floatToRawIntBits(value) >>> 31) << bit;
          squares += (double) value * value;
          magnitudes += Math.abs(value);
        }
        out.putLong(~negative);
      }
      out.putFloats(
          new float[] {magnitudes > 0 ? (float) (squares / magnitudes) : 0, codes.bias(node)});
    }
  }

  int bits() {
    return bits(rowBytes);
  }

  private static int bits(int rowBytes) {
    return (rowBytes - Codes.FACTOR_BYTES) * Byte.SIZE;
  }
}
