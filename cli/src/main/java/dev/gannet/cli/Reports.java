package dev.gannet.cli;

import static java.util.Objects.requireNonNull;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.write.WriteResult;
import dev.gannet.core.write.WriteResult.Status;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Prints what a run did. */
final class Reports {
  private Reports() {}

  /** Prints each failure on a line, then a summary. Returns the exit code. */
  static int print(String what, IngestReport report, long startedAt, Consumer<String> out) {
    for (WriteResult failure : report.failures()) {
      out.accept(
          Terminal.printable(
              "failed: " + failure.id() + ": " + requireNonNull(failure.error()).getMessage()));
    }
    StringJoiner counts = new StringJoiner(", ");
    for (Status status : Status.values()) {
      if (status != Status.STALE || report.count(status) > 0) {
        counts.add(report.count(status) + " " + status.name().toLowerCase(Locale.ROOT));
      }
    }
    if (report.skipped() > 0) {
      counts.add(report.skipped() + " skipped");
    }
    out.accept(
        String.format(
            Locale.ROOT,
            "%s: %s; %d passages embedded in %.1f s",
            Terminal.printable(what),
            counts,
            report.embedded(),
            (System.nanoTime() - startedAt) / 1e9));
    if (report.heldDeletions() > 0) {
      out.accept(
          "held: "
              + report.heldDeletions()
              + " documents are missing, too many to delete unasked, so they stay searchable. To"
              + " delete them, run `gannet ingest` with --confirm-deletions.");
    }
    return report.failures().isEmpty() ? 0 : 1;
  }
}
