package dev.gannet.index.vector;

import dev.gannet.core.Limits;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.MemorySegment;

/** Estimates how much closer each edge of a row leads to one query. Each thread keeps one. */
final class EdgeEstimator {
  /** The largest table entry, less what rounding four terms can add. */
  private static final float LARGEST_ENTRY = 255 - 2.5f;

  private static final int LARGEST_SUM = 65_535;
  private static final long EVERY_BYTE = 0x0101_0101_0101_0101L;

  private final MemorySegment scratch = Raw.scratch(Limits.DIMENSIONS / 4 * EdgeKernels.TABLE);
  private final long tables = scratch.address();
  private final int[] sums = new int[Layer.WIDTH / 2];
  private float[] buffer = new float[0];
  private float[] spare = new float[0];
  private float unit;
  private float offset;
  private float gain;

  void aim(Edges edges, float[] query) {
    if (buffer.length != Rotation.length(query.length)) {
      buffer = new float[Rotation.length(query.length)];
      spare = new float[buffer.length];
    }
    // A query's length changes no ranking by dot product, but the error is least among the data.
    gain = edges.typicalLength() > 0 ? Math.max(1e-15f, length(query) / edges.typicalLength()) : 1;
    float[] rotated = edges.rotation().apply(query, 1 / gain, 1, buffer, spare);
    float widest = 1e-30f;
    float total = 0;
    for (int d = 0; d < rotated.length; d += 4) {
      float range =
          (Math.abs(rotated[d]) + Math.abs(rotated[d + 1]))
              + (Math.abs(rotated[d + 2]) + Math.abs(rotated[d + 3]));
      widest = range > widest ? range : widest;
      total += range;
    }
    float step = Math.max(widest / LARGEST_ENTRY, total / (LARGEST_SUM - rotated.length));
    unit = 2 * step;
    offset = -step * writeTables(rotated, 1 / step);
  }

  /**
   * An entry is the sum of the magnitudes whose sign agrees with its pattern; eight are made by one
   * multiplication for each term. Returns the sum of all magnitudes.
   */
  private int writeTables(float[] rotated, float perStep) {
    int total = 0;
    for (int d = 0; d < rotated.length; d += 4) {
      int a = Kernels.round(rotated[d] * perStep);
      int b = Kernels.round(rotated[d + 1] * perStep);
      int c = Kernels.round(rotated[d + 2] * perStep);
      int e = Kernels.round(rotated[d + 3] * perStep);
      int magnitudes = Math.abs(a) + Math.abs(b) + Math.abs(c) + Math.abs(e);
      int negatives = (magnitudes - a - b - c - e) >> 1;
      long firstHalf =
          negatives * EVERY_BYTE
              + a * 0x0100_0100_0100_0100L
              + b * 0x0101_0000_0101_0000L
              + c * 0x0101_0101_0000_0000L;
      Raw.MEMORY.set(Layouts.LONG, tables + d * 4L, firstHalf);
      Raw.MEMORY.set(Layouts.LONG, tables + d * 4L + Long.BYTES, firstHalf + e * EVERY_BYTE);
      total += magnitudes;
    }
    return total;
  }

  /**
   * Writes the {@link Leads keys} of a node whose own closeness is given, and returns the greatest.
   */
  int writeKeys(long row, float closeness, int[] keys, int at) {
    EdgeKernels.BEST.sumTables(tables, row + Edges.PICKS, buffer.length * 4, sums);
    return EdgeKernels.BEST.writeKeys(sums, row, unit, offset, gain, closeness, keys, at);
  }

  private static float length(float[] vector) {
    double squares = 0;
    for (float value : vector) {
      squares += (double) value * value;
    }
    return (float) Math.sqrt(squares);
  }
}
