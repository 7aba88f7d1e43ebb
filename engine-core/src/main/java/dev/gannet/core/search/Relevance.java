package dev.gannet.core.search;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Ranking measures, as trec_eval defines them. A grade above 0 is relevant, and is the gain. */
public final class Relevance {
  /** A query, with the grade of each judged document. */
  public record Query(String id, String text, Map<String, Integer> grades) {}

  private Relevance() {}

  public static double ndcg(List<String> ranking, Map<String, Integer> grades, int depth) {
    double ideal =
        discountedGain(
            grades.values().stream().sorted(Comparator.reverseOrder()).limit(depth).toList());
    return ideal == 0
        ? 0
        : discountedGain(
                ranking.stream().limit(depth).map(id -> grades.getOrDefault(id, 0)).toList())
            / ideal;
  }

  public static double recall(List<String> ranking, Map<String, Integer> grades, int depth) {
    long relevant = grades.values().stream().filter(grade -> grade > 0).count();
    return relevant == 0
        ? 0
        : (double)
                ranking.stream().limit(depth).filter(id -> grades.getOrDefault(id, 0) > 0).count()
            / relevant;
  }

  private static double discountedGain(List<Integer> grades) {
    return IntStream.range(0, grades.size())
        .mapToDouble(i -> Math.max(0, grades.get(i)) * Math.log(2) / Math.log(i + 2))
        .sum();
  }
}
