package dev.gannet.benchmarks.report;

import dev.gannet.core.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times rivals in turn, round after round, so that a noisy spell hurts all of them alike. */
public final class Rounds {
  private static final int WARM_UP = 2;
  private static final int TIMED = 7;
  private static final double LEAST_SECONDS = 0.1;

  /** One pass over the queries. */
  @FunctionalInterface
  public interface Pass<T> {
    /** Returns the seconds that it took. */
    double run(T trial) throws IOException;
  }

  private Rounds() {}

  /** Each trial's median passes a second. */
  public static <T> Map<T, Double> rates(List<T> trials, Pass<T> pass, Progress progress)
      throws IOException {
    Map<T, List<Double>> rates = new LinkedHashMap<>();
    for (int round = -WARM_UP; round < TIMED; round++) {
      progress.update("Timing", round + WARM_UP, TIMED + WARM_UP);
      for (T trial : trials) {
        int passes = 0;
        double seconds = 0;
        for (; seconds < LEAST_SECONDS; passes++) {
          seconds += pass.run(trial);
        }
        if (round >= 0) {
          rates.computeIfAbsent(trial, _ -> new ArrayList<>()).add(passes / seconds);
        }
      }
    }
    Map<T, Double> medians = new LinkedHashMap<>();
    rates.forEach((trial, values) -> medians.put(trial, median(values)));
    return medians;
  }

  public static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  public static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
