package dev.gannet.core.search;

import java.util.Arrays;

/** How the keyword and vector searches are weighed against each other. */
public enum Fusion {
  /** Adds both scores, each standardised over the first block of candidates. */
  ZSCORE,
  /** Reciprocal rank fusion. */
  RRF;

  /** The constant of Cormack, Clarke and Buettcher (SIGIR 2009). */
  private static final int RRF_OFFSET = 60;

  /** One search's share of the fused score. */
  @FunctionalInterface
  interface Share {
    /** {@code rank} counts from 1, and is 0 for a chunk that this search did not return. */
    float of(float score, int rank);
  }

  Share fittedTo(float[] scores) {
    return switch (this) {
      case RRF -> (_, rank) -> rank == 0 ? 0 : 1f / (RRF_OFFSET + rank);
      case ZSCORE -> standardised(scores);
    };
  }

  private static Share standardised(float[] inAnyOrder) {
    // Their order follows the segments, and must not show in a rounded sum.
    float[] scores = inAnyOrder.clone();
    Arrays.sort(scores);
    double sum = 0;
    for (float score : scores) {
      sum += score;
    }
    double mean = sum / scores.length;
    double squares = 0;
    for (float score : scores) {
      squares += (score - mean) * (score - mean);
    }
    double deviation = Math.sqrt(squares / scores.length);
    return deviation > 0 ? (score, _) -> (float) ((score - mean) / deviation) : (_, _) -> 0;
  }
}
