package dev.gannet.ingest.step;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Run;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/** Removes what ended runs and crashes left behind, for all tenants. Every method blocks. */
public final class CleanUp {
  private static final Duration RUNS_KEPT = Duration.ofDays(30);
  private static final Duration STANDBY_KEPT = Duration.ofDays(7);

  /** Time to notice that the catalog was restored to the wrong moment. */
  private static final Duration ORPHANS_KEPT = Duration.ofDays(1);

  private final Ports ports;

  public CleanUp(Ports ports) {
    this.ports = ports;
  }

  /** {@code check} gives a run its true status. */
  public void run(UnaryOperator<Run> check) {
    List<Run> untidied = ports.runs().untidied().stream().map(check).toList();
    ports.standbys().dropOlderThan(STANDBY_KEPT);
    untidied.stream()
        .filter(run -> !run.status().isActive())
        .forEach(run -> ports.ledger().tidy(run.id()));
    ports.runs().forget(RUNS_KEPT);
    removeOrphans(ORPHANS_KEPT);
  }

  int removeOrphans(Duration age) {
    return ports.index().removeOrphans(age) + ports.batches().deleteEnded("", this::hasEnded);
  }

  /** Removes one ended run's working data. Never throws: the next clean-up removes what stays. */
  public void after(String run, boolean storedBatches) {
    try {
      ports.ledger().tidy(run);
      if (storedBatches) {
        ports.batches().deleteEnded(run, this::hasEnded);
      }
    } catch (GannetException e) {
      LoggerFactory.getLogger(CleanUp.class).debug("Run {} is tidied later", run, e);
    }
  }

  private boolean hasEnded(String run) {
    return ports.runs().find(run).filter(found -> found.status().isActive()).isEmpty();
  }
}
