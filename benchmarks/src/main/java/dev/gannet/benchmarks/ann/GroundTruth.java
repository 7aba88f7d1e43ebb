package dev.gannet.benchmarks.ann;

import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Exact search, against which recall is measured. A tie with the last true neighbour counts. */
final class GroundTruth {
  /** Queries that share one pass over the base, which is too large for the cache. */
  private static final int QUERIES_PER_PASS = 50;

  private final AnnData data;
  private final int k;
  private final float[] lastTrueCloseness;

  GroundTruth(AnnData data, int k) {
    this.data = data;
    this.k = k;
    lastTrueCloseness = new float[data.queries().length];
    IntStream.range(0, Math.ceilDiv(lastTrueCloseness.length, QUERIES_PER_PASS))
        .parallel()
        .forEach(pass -> scan(pass * QUERIES_PER_PASS));
  }

  private void scan(int first) {
    TopScores[] best = new TopScores[Math.min(QUERIES_PER_PASS, lastTrueCloseness.length - first)];
    Arrays.setAll(best, _ -> new TopScores(k, k));
    for (int position = 0; position < data.base().length; position++) {
      for (int i = 0; i < best.length; i++) {
        best[i].offer(data.closeness(first + i, position), position);
      }
    }
    for (int i = 0; i < best.length; i++) {
      lastTrueCloseness[first + i] = best[i].floor();
    }
  }

  double recall(AnnEngine engine, int ef) throws IOException {
    long correct = 0;
    for (int i = 0; i < lastTrueCloseness.length; i++) {
      int query = i;
      correct +=
          IntStream.of(engine.search(data.queries()[query], k, ef))
              .distinct()
              .filter(position -> data.closeness(query, position) >= lastTrueCloseness[query])
              .count();
    }
    return (double) correct / k / lastTrueCloseness.length;
  }
}
