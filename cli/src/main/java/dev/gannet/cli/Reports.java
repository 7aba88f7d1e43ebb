package dev.gannet.cli;

import static java.util.Objects.requireNonNull;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.write.WriteResult;
import java.time.Duration;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Prints what a run did. */
final class Reports {
  static final String CONFIRM_FOLDER = "`gannet ingest` with --confirm-deletions";

  private Reports() {}

  /** Prints each failure on a line, then a summary. Returns the exit code. */
  static int print(String what, IngestReport report, long startedAt, Consumer<String> out) {
    printFailures(report, out);
    out.accept(
        Terminal.printable(what)
            + ": "
            + summary(report, Duration.ofNanos(System.nanoTime() - startedAt)));
    if (report.heldDeletions() > 0) {
      out.accept(held(report.heldDeletions(), CONFIRM_FOLDER));
    }
    return report.failures().isEmpty() ? 0 : 1;
  }

  static void printFailures(IngestReport report, Consumer<String> out) {
    for (WriteResult failure : report.failures()) {
      out.accept(
          Terminal.printable(
              "failed: " + failure.id() + ": " + requireNonNull(failure.error()).getMessage()));
    }
  }

  static String summary(IngestReport report, Duration time) {
    StringJoiner counts = new StringJoiner(", ");
    for (WriteResult.Status status : WriteResult.Status.values()) {
      if (status != WriteResult.Status.STALE || report.count(status) > 0) {
        counts.add(report.count(status) + " " + status.name().toLowerCase(Locale.ROOT));
      }
    }
    if (report.skipped() > 0) {
      counts.add(report.skipped() + " skipped");
    }
    return String.format(
        Locale.ROOT,
        "%s; %d passages embedded in %.1f s",
        counts,
        report.embedded(),
        time.toMillis() / 1e3);
  }

  static String held(long count, String command) {
    return "held: %d documents are missing, too many to delete unasked, so they stay searchable. To delete them, run %s."
        .formatted(count, command);
  }
}
