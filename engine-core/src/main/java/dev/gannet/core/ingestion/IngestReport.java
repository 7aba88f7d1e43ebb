package dev.gannet.core.ingestion;

import dev.gannet.core.write.Receipt;
import dev.gannet.core.write.WriteResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a run, or one step of it, did, with the cause of each failure. One thread fills it. */
public final class IngestReport {
  private final Counts counts;
  private final List<WriteResult> failures;

  public IngestReport() {
    this(new Counts(), List.of());
  }

  public IngestReport(Counts counts, List<WriteResult> failures) {
    this.counts = counts;
    this.failures = new ArrayList<>(failures);
  }

  public Counts counts() {
    return counts;
  }

  public long count(WriteResult.Status status) {
    return counts.get(status);
  }

  public List<WriteResult> failures() {
    return Collections.unmodifiableList(failures);
  }

  public long embedded() {
    return counts.get(Counts.Of.EMBEDDED);
  }

  public long skipped() {
    return counts.get(Counts.Of.SKIPPED);
  }

  public long heldDeletions() {
    return counts.get(Counts.Of.HELD);
  }

  public void add(Receipt receipt) {
    receipt.results().forEach(this::add);
    counts.add(Counts.Of.EMBEDDED, receipt.embedded());
  }

  public void add(WriteResult result) {
    counts.add(result.status());
    if (result.status() == WriteResult.Status.FAILED) {
      failures.add(result);
    }
  }
}
