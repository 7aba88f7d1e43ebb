package dev.gannet.core.ingestion;

import dev.gannet.core.write.Receipt;
import dev.gannet.core.write.WriteResult;
import dev.gannet.core.write.WriteResult.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What one run did. Filled by the run's own thread. */
public final class IngestReport {
  private final Map<Status, Integer> counts = new EnumMap<>(Status.class);
  private final List<WriteResult> failures = new ArrayList<>();
  private int embedded;
  private int skipped;
  private int heldDeletions;

  public int count(Status status) {
    return counts.getOrDefault(status, 0);
  }

  public List<WriteResult> failures() {
    return Collections.unmodifiableList(failures);
  }

  /** Passages that went through the model. */
  public int embedded() {
    return embedded;
  }

  /** Entries of the source that are not documents. */
  public int skipped() {
    return skipped;
  }

  /** Documents missing from the source, and kept until someone confirms their deletion. */
  public int heldDeletions() {
    return heldDeletions;
  }

  public void add(Receipt receipt) {
    receipt.results().forEach(this::add);
    embedded += receipt.embedded();
  }

  public void add(WriteResult result) {
    counts.merge(result.status(), 1, Integer::sum);
    if (result.status() == Status.FAILED) {
      failures.add(result);
    }
  }

  public void setSkipped(int count) {
    skipped = count;
  }

  public void setHeldDeletions(int count) {
    heldDeletions = count;
  }
}
