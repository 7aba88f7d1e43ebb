package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Recipe;
import java.util.Arrays;
import java.util.Random;

/** Seeded vectors in clusters on a low-dimensional surface, as embeddings are. */
final class TestVectors {
  static final int DIMENSIONS = 96;
  static final int CLUSTERS = 20;
  private static final int LATENT = 16;

  private final Random random = new Random(1);
  private final float[][] axes = new float[LATENT][];
  private final float[][] centres = new float[CLUSTERS][];
  private final Recipe recipe;

  TestVectors(Metric metric) {
    this(metric, DIMENSIONS);
  }

  TestVectors(Metric metric, int dimensions) {
    recipe = new Recipe(null, dimensions, metric, 0, 0);
    Arrays.setAll(axes, _ -> gaussian(random, dimensions));
    Arrays.setAll(centres, _ -> gaussian(random, LATENT));
  }

  static float[] gaussian(Random random, int dimensions) {
    float[] vector = new float[dimensions];
    for (int i = 0; i < dimensions; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return vector;
  }

  float[] near(int cluster) {
    float[] vector = gaussian(random, recipe.dimensions());
    for (int axis = 0; axis < LATENT; axis++) {
      double along = 1.5 * centres[cluster % CLUSTERS][axis] + random.nextGaussian();
      for (int i = 0; i < vector.length; i++) {
        vector[i] += (float) (along * axes[axis][i]);
      }
    }
    return recipe.prepare(vector);
  }
}
