package dev.gannet.core.search;

import dev.gannet.core.telemetry.Counter;
import dev.gannet.core.telemetry.Histogram;

/** What searches that were answered add to the metrics. */
final class SearchMetrics {
  private static final Histogram STAGES =
      new Histogram(
          "gannet_search_stage_seconds",
          "Time in each stage of a search.",
          Histogram.Scale.REQUEST,
          "stage");
  private static final Counter SEARCHES =
      new Counter(
          "gannet_searches_total", "Answered searches, by whether they found anything.", "result");

  private SearchMetrics() {}

  static void record(SearchResponse response) {
    SearchResponse.Timings timings = response.timings();
    stage("version_check", timings.versionCheck());
    stage("embed", timings.embed());
    stage("retrieve", timings.retrieve());
    stage("fetch", timings.fetch());
    stage("rerank", timings.rerank());
    stage("total", timings.total());
    SEARCHES.add(1, response.hits().isEmpty() ? "empty" : "hits");
  }

  /** A stage that was left out would pull its percentiles down. */
  private static void stage(String name, long nanos) {
    if (nanos > 0) {
      STAGES.recordNanos(nanos, name);
    }
  }
}
