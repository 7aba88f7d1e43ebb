package dev.gannet.ingest.step;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.tenant.Generation;
import java.time.Duration;
import java.util.StringJoiner;

/** Compares a tenant's catalog, objects and segments, and repairs what differs. */
final class Reconciliation {
  private final Ports ports;
  private final CleanUp cleanUp;

  Reconciliation(Ports ports, CleanUp cleanUp) {
    this.ports = ports;
    this.cleanUp = cleanUp;
  }

  /** Starts a standby if the index must be rebuilt, and notes what it found on the run. */
  void examine(Run run, Attempts attempts) {
    StringJoiner findings = new StringJoiner(" ");
    Generation generation = ports.tenants().head(run.tenant()).generation();
    if (generation != null && !correct(run, findings, attempts)) {
      ports
          .standbys()
          .start(run, generation.recipe(), generation.modelSource(), generation.modelSource());
      findings.add("The index is rebuilt from stored text.");
    }
    findings.add(cleanUp.removeOrphans(Duration.ZERO) + " orphaned objects were removed.");
    ports.runs().setNote(run.id(), findings.toString());
  }

  /**
   * A wrong permission is overridden at once, since a rebuild may take hours. Returns whether all
   * is well now.
   */
  private boolean correct(Run run, StringJoiner findings, Attempts attempts) {
    try {
      Drift drift = audit(run, attempts);
      findings.add(
          "Of %d documents, the index lacked %d; it was wrong about %d."
              .formatted(drift.checked(), drift.lacking(), drift.wrong().size()));
      if (drift.wrong().isEmpty()) {
        return drift.isNone();
      }
      ports.documents().reassert(run.tenant(), drift.wrong());
      return audit(run, attempts).isNone();
    } catch (GannetException e) {
      if (e.code() != ErrorCode.SEGMENT_DAMAGED) {
        throw e;
      }
      findings.add("A segment was missing or damaged.");
      return false;
    }
  }

  private Drift audit(Run run, Attempts attempts) {
    return Drift.of(ports.index().audit(run.tenant()), ports.documents(), run.tenant(), attempts);
  }
}
