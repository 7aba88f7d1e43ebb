package dev.gannet.benchmarks.ann;

import dev.gannet.benchmarks.report.Rounds;
import java.io.IOException;
import org.apache.lucene.util.FixedBitSet;

/** A vector index that has been built, and is searched by one thread. */
interface AnnEngine {
  /** The positions in the base file found for each query, and the time that all of them took. */
  record Answers(int[][] found, double seconds) {}

  /** One search in this process. */
  @FunctionalInterface
  interface Search {
    int[] nearest(float[] query) throws IOException;
  }

  /** An engine that can be told which vectors are visible. */
  interface Filtering extends AnnEngine {
    AnnEngine showing(FixedBitSet visible);
  }

  Answers answer(float[][] queries, int k, int ef) throws IOException;

  static Answers timed(float[][] queries, Search search) throws IOException {
    int[][] found = new int[queries.length][];
    long startedAt = System.nanoTime();
    for (int i = 0; i < queries.length; i++) {
      found[i] = search.nearest(queries[i]);
    }
    return new Answers(found, Rounds.secondsSince(startedAt));
  }
}
