package dev.gannet.benchmarks.ann;

import dev.gannet.benchmarks.ann.Contenders.Contender;
import dev.gannet.benchmarks.data.GroundTruth;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.core.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import tools.jackson.databind.node.ObjectNode;

/** Vector search when a reader sees only a share of the vectors. */
final class FilteredComparison {
  private static final List<Double> PERCENTAGES =
      List.of(0.1, 1.0, 2.0, 5.0, 10.0, 30.0, 50.0, 90.0);
  private static final int QUERIES = 250;
  private static final double RECALL = 0.95;

  private FilteredComparison() {}

  static void run(List<Contender> contenders, Vectors all, int k, Report report, Progress progress)
      throws IOException {
    Vectors data = all.first(all.base().length, QUERIES);
    for (boolean clustered : List.of(false, true)) {
      List<Integer> order = order(data, clustered);
      for (double percentage : PERCENTAGES) {
        FixedBitSet visible = new FixedBitSet(order.size());
        order.subList(0, (int) Math.ceil(order.size() * percentage / 100)).forEach(visible::set);
        List<Contender> filtered =
            contenders.stream()
                .filter(each -> each.engine() instanceof AnnEngine.Filtering)
                .map(
                    each ->
                        new Contender(
                            each.name(),
                            ((AnnEngine.Filtering) each.engine()).showing(visible),
                            each.buildSeconds()))
                .toList();
        add(
            percentage + "% " + (clustered ? "clustered" : "random"),
            new EffortSweep(data.queries(), k, new GroundTruth(data, k, visible::get))
                .run(filtered, RECALL, RECALL, progress),
            report);
      }
    }
    report.finishWithBars(
        "Filtered vector search, one thread: queries a second at recall " + RECALL,
        "visible",
        "qps");
  }

  /** Clustered means those nearest to one vector, so that most queries lie far from all of them. */
  private static List<Integer> order(Vectors data, boolean clustered) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, data.base().length).boxed().toList());
    Collections.shuffle(order, new Random(1));
    if (clustered) {
      float[] centre = data.base()[order.getFirst()];
      double[] closeness =
          IntStream.range(0, order.size())
              .mapToDouble(position -> data.closeness(centre, position))
              .toArray();
      order.sort(Comparator.comparingDouble(position -> -closeness[position]));
    }
    return order;
  }

  private static void add(String visible, Map<String, List<AnnResult>> curves, Report report) {
    OptionalDouble lucene =
        AnnResult.qpsAt(RECALL, curves.getOrDefault(Contenders.LUCENE, List.of()));
    curves.forEach(
        (engine, curve) -> {
          if (engine.endsWith(AnnResult.DEFAULT)) {
            return;
          }
          ObjectNode row = Report.row().put("engine", engine).put("visible", visible);
          AnnResult.qpsAt(RECALL, curve)
              .ifPresent(
                  qps -> {
                    row.put("qps", qps);
                    lucene.ifPresent(theirs -> row.put("times_lucene", qps / theirs));
                  });
          for (AnnResult unset : curves.getOrDefault(engine + AnnResult.DEFAULT, List.of())) {
            row.put("default_recall", unset.recall()).put("default_qps", unset.qps());
          }
          report.add(row);
        });
  }
}
