package dev.gannet.benchmarks.jmh;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.core.tenant.Metric;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded documents that need no download: words by Zipf's law, and vectors near a surface. */
final class Synthetic {
  static final int DIMENSIONS = 384;
  private static final int LATENT = 24;
  private static final int VOCABULARY = 50_000;
  private static final int QUERIES = 1000;

  private final Random random = new Random(1);
  private final float[][] axes = Stream.generate(this::noise).limit(LATENT).toArray(float[][]::new);

  Corpus corpus(int documents) {
    return new Corpus(
        Stream.generate(() -> text(60)).limit(documents).toList(),
        Stream.generate(() -> text(5)).limit(QUERIES).toList(),
        Vectors.of(
            Stream.generate(this::vector).limit(documents).toArray(float[][]::new),
            Stream.generate(this::vector).limit(QUERIES).toArray(float[][]::new),
            Metric.COSINE));
  }

  float[] noise() {
    float[] vector = new float[DIMENSIONS];
    for (int d = 0; d < DIMENSIONS; d++) {
      vector[d] = (float) random.nextGaussian();
    }
    return vector;
  }

  private float[] vector() {
    float[] vector = noise();
    for (float[] axis : axes) {
      float along = (float) random.nextGaussian();
      for (int d = 0; d < DIMENSIONS; d++) {
        vector[d] += along * axis[d];
      }
    }
    return vector;
  }

  /** The ten commonest ranks are left out, as stop words would be. */
  private String text(int words) {
    return random
        .doubles(words)
        .mapToObj(draw -> "w" + (int) (10 * Math.pow(VOCABULARY / 10.0, draw)))
        .collect(Collectors.joining(" "));
  }
}
