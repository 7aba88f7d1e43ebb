package dev.gannet.benchmarks.data;

import dev.gannet.index.rank.TopScores;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Exact search, against which recall is measured. A tie with the last true neighbour counts. */
public final class GroundTruth {
  /** Queries that share one pass over the base, which is too large for the cache. */
  private static final int QUERIES_PER_PASS = 50;

  private final Vectors data;
  private final int[] visible;
  private final int k;
  private final float[] lastTrueCloseness;

  public GroundTruth(Vectors data, int k, IntPredicate isVisible) {
    this.data = data;
    this.visible = IntStream.range(0, data.base().length).filter(isVisible).toArray();
    this.k = Math.min(k, visible.length);
    lastTrueCloseness = new float[data.queries().length];
    IntStream.range(0, Math.ceilDiv(lastTrueCloseness.length, QUERIES_PER_PASS))
        .parallel()
        .forEach(pass -> scan(pass * QUERIES_PER_PASS));
  }

  private void scan(int first) {
    TopScores[] best = new TopScores[Math.min(QUERIES_PER_PASS, lastTrueCloseness.length - first)];
    Arrays.setAll(best, _ -> new TopScores(k, k));
    for (int position : visible) {
      for (int i = 0; i < best.length; i++) {
        best[i].offer(data.closeness(data.queries()[first + i], position), position);
      }
    }
    for (int i = 0; i < best.length; i++) {
      lastTrueCloseness[first + i] = best[i].floor();
    }
  }

  /** {@code found} holds each query's positions. A hidden one is no hit. */
  public double recall(int[][] found) {
    long correct = 0;
    for (int i = 0; i < found.length; i++) {
      int query = i;
      correct +=
          IntStream.of(found[query])
              .limit(k)
              .distinct()
              .filter(position -> Arrays.binarySearch(visible, position) >= 0)
              .filter(
                  position ->
                      data.closeness(data.queries()[query], position) >= lastTrueCloseness[query])
              .count();
    }
    return k == 0 ? 1 : (double) correct / k / found.length;
  }
}
