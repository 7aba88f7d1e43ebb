package dev.gannet.index.vector;

import dev.gannet.index.format.BuildControl;
import dev.gannet.index.rank.TopScores;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the effort that a graph needs, since that varies a hundredfold between kinds of data. Some
 * of its own vectors serve as queries, each with its node left out, against exact answers.
 */
final class Calibration {
  /** The depth at which an effort is measured. */
  static final int DEPTH = 10;

  /** Above the promised 0.95, because users' queries lie farther out than the data's own points. */
  private static final double RECALL = 0.985;

  private static final int SAMPLES = 128;
  private static final int LEAST_EF = 24;

  /** One search of the graph under test: its candidates, or null if it cost more than a scan. */
  @FunctionalInterface
  interface Trial {
    long @Nullable [] candidates(float[] query, Route route);
  }

  private final FullVectors vectors;
  private final float[][] queries = new float[SAMPLES][];
  private final float[] lastTrueCloseness = new float[SAMPLES];
  private final float[] scratch = new float[Kernels.SCRATCH];

  Calibration(FullVectors vectors, BuildControl control) {
    this.vectors = vectors;
    Arrays.setAll(queries, i -> vectors.copy(sample(i), new float[vectors.dimensions()]));
    TopScores[] best = new TopScores[SAMPLES];
    Arrays.setAll(best, _ -> new TopScores(DEPTH, DEPTH));
    int nodes = vectors.size();
    for (int node = 0; node < nodes; node++) {
      control.checkpoint();
      for (int i = 0; i < SAMPLES; i++) {
        float closeness = vectors.closeness(queries[i], node, scratch);
        if (closeness >= best[i].floor() && node != sample(i)) {
          best[i].offer(closeness, node);
        }
      }
    }
    for (int i = 0; i < SAMPLES; i++) {
      lastTrueCloseness[i] = best[i].floor();
    }
  }

  /** The least {@code ef} that reaches the recall, or 0 if scanning would be quicker. */
  int effort(Trial trial) {
    for (int ef = LEAST_EF; ; ef += ef / 4) {
      int correct = 0;
      int abandoned = 0;
      for (int i = 0; i < SAMPLES; i++) {
        long[] found =
            trial.candidates(
                queries[i], new Route(vectors.size(), ef, null, sample(i), vectors.size()));
        abandoned += found == null ? 1 : 0;
        correct += found == null ? DEPTH : countTrue(i, found);
      }
      if (abandoned > SAMPLES / 2 || ef > vectors.size()) {
        return 0;
      }
      if (correct >= RECALL * DEPTH * SAMPLES) {
        return ef;
      }
    }
  }

  private int countTrue(int query, long[] found) {
    int correct = 0;
    for (int i = 0; i < found.length && correct < DEPTH; i++) {
      correct +=
          vectors.closeness(queries[query], TopScores.number(found[i]), scratch)
                  >= lastTrueCloseness[query]
              ? 1
              : 0;
    }
    return correct;
  }

  /** Spread by the golden ratio, which no period in the data lines up with. */
  private int sample(int i) {
    return (int) (i * 0.6180339887498949 % 1 * vectors.size());
  }
}
