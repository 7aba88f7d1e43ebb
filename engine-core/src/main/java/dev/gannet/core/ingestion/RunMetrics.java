package dev.gannet.core.ingestion;

import dev.gannet.core.telemetry.Counter;
import dev.gannet.core.telemetry.Metrics;
import java.util.List;
import java.util.stream.Stream;

/** What runs add to the metrics, in whichever process writes it to the catalog. */
public final class RunMetrics {
  private static final Counter ENDED =
      new Counter("gannet_ingest_runs_total", "Runs that ended.", "kind", "outcome");
  private static final Counter DOCUMENTS =
      new Counter("gannet_ingest_documents_total", "Documents that runs dealt with.", "outcome");
  private static final Counter DEAD_LETTERS =
      new Counter("gannet_dead_letters_total", "Documents that runs gave up on.");
  private static final List<Counts.Of> OUTCOMES =
      List.of(
          Counts.Of.CREATED,
          Counts.Of.UPDATED,
          Counts.Of.UNCHANGED,
          Counts.Of.DELETED,
          Counts.Of.STALE);

  private RunMetrics() {}

  /** Creates every series at 0, so that the first failure shows as a rise. */
  public static void start() {
    counted(new Counts());
    for (RunRequest.Kind kind : RunRequest.Kind.values()) {
      Stream.of(Run.Status.values())
          .filter(status -> !status.isActive())
          .forEach(status -> ENDED.add(0, Metrics.label(kind), Metrics.label(status)));
    }
  }

  public static void counted(Counts counts) {
    OUTCOMES.forEach(outcome -> DOCUMENTS.add(counts.get(outcome), outcome.key()));
    DEAD_LETTERS.add(counts.get(Counts.Of.FAILED));
  }

  public static void ended(RunRequest.Kind kind, Run.Status status) {
    ENDED.add(1, Metrics.label(kind), Metrics.label(status));
  }
}
