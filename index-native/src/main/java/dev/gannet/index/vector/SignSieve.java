package dev.gannet.index.vector;

import dev.gannet.index.format.Layouts;

/** Rules out the nodes whose {@link Signs} put them too far from one query. Used by one thread. */
final class SignSieve {
  /** A node just good enough is lost once in 35 times, and a better one far more rarely. */
  private static final double MARGIN_IN_ERRORS = 1.9;

  /** The share of a random direction's variance that its signs leave out. */
  private static final double UNEXPLAINED = 1 - 2 / Math.PI;

  /** The step, in deviations, at which eight levels fit a normal distribution best (Max 1960). */
  private static final double STEP = 0.586;

  private static final int TOP_LEVEL = (1 << Kernels.PLANES) - 1;
  private static final float MIDDLE_LEVEL = TOP_LEVEL / 2f;

  private float[] buffer = new float[0];
  private float[] spare = buffer;
  private long[] planes = new long[0];
  private long[] factors = new long[0];
  private int[] disagreements = new int[0];
  private long rows;
  private int rowBytes;
  private float meanWeight;
  private float unit;
  private float offset;

  /** The estimator must be aimed at the same query, and both then leave out the same constant. */
  SignSieve aim(Signs signs, float[] query, Estimator estimator) {
    rows = signs.rows().address();
    rowBytes = signs.rowBytes();
    meanWeight = estimator.meanWeight();
    if (buffer.length != signs.bits()) {
      buffer = new float[signs.bits()];
      spare = new float[signs.bits()];
      planes = new long[Kernels.PLANES * rowBytes / Long.BYTES];
    }
    writePlanes(signs.rotation().apply(query, 1, meanWeight, buffer, spare));
    return this;
  }

  private void writePlanes(float[] rotated) {
    double squares = 0;
    for (float value : rotated) {
      squares += (double) value * value;
    }
    float perStep = (float) (1 / Math.max(1e-30, STEP * Math.sqrt(squares / rotated.length)));
    int words = rowBytes / Long.BYTES;
    double agreement = 0;
    float levelSquares = 0;
    for (int word = 0; word < words - 1; word++) {
      long low = 0;
      long middle = 0;
      long high = 0;
      for (int bit = 0; bit < Long.SIZE; bit++) {
        float value = rotated[word * Long.SIZE + bit];
        int level = Math.min(TOP_LEVEL, Math.max(0, Kernels.round(value * perStep + MIDDLE_LEVEL)));
        low |= (level & 1L) << bit;
        middle |= ((level >> 1) & 1L) << bit;
        high |= ((long) level >> 2) << bit;
        agreement += value * (level - MIDDLE_LEVEL);
        levelSquares += (level - MIDDLE_LEVEL) * (level - MIDDLE_LEVEL);
      }
      planes[word] = low;
      planes[words + word] = middle;
      planes[2 * words + word] = high;
    }
    // Scaled so that the levels are exact along the query itself; what is left adds to the error.
    double step = agreement > 0 ? squares / agreement : 0;
    double variance = UNEXPLAINED * squares + Math.max(0, step * step * levelSquares - squares);
    unit = (float) step;
    offset =
        (float) (step * MIDDLE_LEVEL * rotated.length + MARGIN_IN_ERRORS * Math.sqrt(variance));
  }

  /** Moves the nodes that may reach {@code bar} to the front, and returns how many there are. */
  int keep(int[] nodes, int count, float bar) {
    if (factors.length < count) {
      factors = new long[nodes.length];
      disagreements = new int[nodes.length];
    }
    // Read first, since that also fetches the rows, with their cache misses overlapping.
    long firstFactors = rows + rowBytes - Codes.FACTOR_BYTES;
    for (int i = 0; i < count; i++) {
      factors[i] = Raw.MEMORY.get(Layouts.LONG, firstFactors + (long) nodes[i] * rowBytes);
    }
    Kernels.BEST.countDisagreements(planes, rows, nodes, count, disagreements);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long both = factors[i];
      // The kernel reads whole rows, and the planes are zero where the factors lie.
      int ofSigns = disagreements[i] - TOP_LEVEL * Long.bitCount(both);
      float most =
          Float.intBitsToFloat((int) both) * (offset - unit * ofSigns)
              + meanWeight * Float.intBitsToFloat((int) (both >> 32));
      if (most >= bar) {
        nodes[kept++] = nodes[i];
      }
    }
    return kept;
  }
}
