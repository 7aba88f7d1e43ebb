package dev.gannet.benchmarks.ann;

import dev.gannet.benchmarks.ann.Contenders.Contender;
import dev.gannet.benchmarks.data.GroundTruth;
import dev.gannet.benchmarks.report.Rounds;
import dev.gannet.core.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tries each engine at rising efforts until its recall is high enough, and times those efforts. */
record EffortSweep(float[][] queries, int k, GroundTruth truth) {
  private static final int MOST_STEPS = 16;

  private record Trial(Contender contender, int ef, double recall) {}

  /** Efforts whose recall is below {@code from} are not timed, except for the last of them. */
  Map<String, List<AnnResult>> run(
      List<Contender> contenders, double from, double to, Progress progress) throws IOException {
    List<Trial> trials = new ArrayList<>();
    for (Contender contender : contenders) {
      List<Trial> own = new ArrayList<>();
      for (int step = 0;
          step < MOST_STEPS && (own.isEmpty() || own.getLast().recall() < to);
          step++) {
        Trial trial = trial(contender, (int) Math.round(k * Math.pow(2, step / 2.0)));
        if (trial.recall() < from) {
          own.clear();
        }
        own.add(trial);
      }
      trials.addAll(own);
      if (contender.isGannet()) {
        trials.add(
            trial(
                new Contender(
                    contender.name() + AnnResult.DEFAULT,
                    contender.engine(),
                    contender.buildSeconds()),
                0));
      }
    }
    // By recall, so that the trials to be compared run close together in time.
    trials.sort(Comparator.comparingDouble(Trial::recall));
    Map<String, List<AnnResult>> results = new LinkedHashMap<>();
    contenders.forEach(contender -> results.put(contender.name(), new ArrayList<>()));
    Rounds.rates(
            trials,
            trial -> trial.contender().engine().answer(queries, k, trial.ef()).seconds(),
            progress)
        .forEach(
            (trial, rate) ->
                results
                    .computeIfAbsent(trial.contender().name(), _ -> new ArrayList<>())
                    .add(
                        new AnnResult(
                            trial.contender().name(),
                            trial.ef(),
                            trial.recall(),
                            rate * queries.length,
                            trial.contender().buildSeconds())));
    results.values().forEach(curve -> curve.sort(Comparator.comparingInt(AnnResult::ef)));
    return results;
  }

  private Trial trial(Contender contender, int ef) throws IOException {
    return new Trial(
        contender, ef, truth.recall(contender.engine().answer(queries, k, ef).found()));
  }
}
