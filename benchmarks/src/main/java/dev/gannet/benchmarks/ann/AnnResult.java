package dev.gannet.benchmarks.ann;

import dev.gannet.benchmarks.report.Report;
import java.util.List;
import java.util.OptionalDouble;
import tools.jackson.databind.node.ObjectNode;

/** One engine at one search effort. */
record AnnResult(String engine, int ef, double recall, double qps, double buildSeconds) {
  /** Ends the name of an engine that was left to choose its own effort. */
  static final String DEFAULT = "-default";

  /**
   * An engine's rate at a recall, between the two efforts around it; empty if it never gets there.
   * Its results must be in rising order of effort.
   */
  static OptionalDouble qpsAt(double recall, List<AnnResult> results) {
    AnnResult below = null;
    for (AnnResult result : results) {
      if (result.recall >= recall) {
        return OptionalDouble.of(
            below == null
                ? result.qps
                : below.qps
                    * Math.pow(
                        result.qps / below.qps,
                        (recall - below.recall) / (result.recall - below.recall)));
      }
      below = result;
    }
    return OptionalDouble.empty();
  }

  ObjectNode toRow() {
    return Report.row()
        .put("engine", engine)
        .put("ef", ef)
        .put("recall", recall)
        .put("qps", qps)
        .put("build_seconds", buildSeconds);
  }
}
