package dev.gannet.benchmarks.inference;

import dev.gannet.core.model.Embedder;
import java.util.List;
import java.util.stream.IntStream;

/** How closely results follow those of a reference. */
final class Agreement {
  private Agreement() {}

  static double leastCosine(List<float[]> vectors, List<float[]> references) {
    return IntStream.range(0, references.size())
        .mapToDouble(i -> Embedder.cosine(vectors.get(i), references.get(i)))
        .min()
        .orElseThrow();
  }

  static double largestDifference(List<float[]> results, List<float[]> references) {
    double largest = 0;
    for (int row = 0; row < references.size(); row++) {
      for (int i = 0; i < references.get(row).length; i++) {
        largest = Math.max(largest, Math.abs(results.get(row)[i] - references.get(row)[i]));
      }
    }
    return largest;
  }

  /**
   * The widest gap between two reference logits whose order is reversed; 0 if the order is kept.
   */
  static double widestSwap(List<float[]> logits, List<float[]> references) {
    double widest = 0;
    for (int i = 0; i < references.size(); i++) {
      for (int j = 0; j < references.size(); j++) {
        if (logits.get(i)[0] < logits.get(j)[0]) {
          widest = Math.max(widest, references.get(i)[0] - references.get(j)[0]);
        }
      }
    }
    return widest;
  }
}
