package dev.gannet.index.vector;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A fixed random rotation about the mean, after which every dimension carries about the same share
 * of a vector, so that its signs describe it well. It is rounds of butterflies with flipped signs,
 * which take n log n steps at any even length. Stored {@link Signs} depend on it, so it must never
 * change.
 */
final class Rotation {
  private static final int BLOCK = 16;
  private static final long SEED = 1;

  private final float[] mean;
  private final float[][] signs;
  private final float scale;

  /** {@code length} is that of a rotated vector: even, and no less than the mean's. */
  Rotation(float[] mean, int length) {
    this.mean = mean;
    SplittableRandom random = new SplittableRandom(SEED);
    signs = new float[Integer.SIZE - Integer.numberOfLeadingZeros(length - 1)][length / 2];
    for (float[] round : signs) {
      for (int i = 0; i < round.length; i++) {
        round[i] = random.nextBoolean() ? 1 : -1;
      }
    }
    scale = (float) Math.pow(0.5, signs.length / 2.0);
  }

  /** The least length of whole blocks. */
  static int length(int dimensions) {
    return Math.ceilDiv(dimensions, BLOCK) * BLOCK;
  }

  /** Rotates {@code factor * vector - meanWeight * mean}, and returns whichever buffer holds it. */
  float[] apply(float[] vector, float factor, float meanWeight, float[] buffer, float[] spare) {
    for (int d = 0; d < mean.length; d++) {
      buffer[d] = (vector[d] * factor - meanWeight * mean[d]) * scale;
    }
    Arrays.fill(buffer, mean.length, buffer.length, 0);
    float[] from = buffer;
    float[] to = spare;
    for (float[] round : signs) {
      for (int i = 0; i < round.length; i++) {
        float first = from[i] * round[i];
        float second = from[i + round.length];
        to[2 * i] = first + second;
        to[2 * i + 1] = first - second;
      }
      float[] result = to;
      to = from;
      from = result;
    }
    return from;
  }
}
