package dev.gannet.index.vector;

import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;

/** Estimates every visible node. Used by one thread. */
final class CodeScan {
  private static final int BATCH = 32;

  private final int[] nodes = new int[BATCH + Long.SIZE];
  private final float[] scores = new float[nodes.length];

  /** The best {@code count}, best first, packed as by {@link TopScores}. */
  long[] best(Estimator estimator, Scope scope, int count) {
    TopScores best = new TopScores(count, scope.nodeCount());
    long[] words = scope.nodes().getBits();
    int gathered = 0;
    for (int index = 0; index < words.length; index++) {
      for (long word = words[index]; word != 0; word &= word - 1) {
        nodes[gathered++] = index << 6 | Long.numberOfTrailingZeros(word);
      }
      if (gathered >= BATCH || index == words.length - 1) {
        estimator.estimate(nodes, 0, gathered, scores);
        for (int i = 0; i < gathered; i++) {
          best.offer(scores[i], nodes[i]);
        }
        gathered = 0;
      }
    }
    return best.drain();
  }
}
