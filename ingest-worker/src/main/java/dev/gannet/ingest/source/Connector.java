package dev.gannet.ingest.source;

import dev.gannet.core.write.Write;
import dev.gannet.core.write.WriteResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a source's documents come from. */
public interface Connector {

  /** One document at the source. */
  interface Item {
    String id();

    /** Changes whenever the content may have; null if the source cannot promise that. */
    @Nullable String stamp();

    long size();

    /** Reads it now. Throws a {@link GannetException} that names the cause. */
    Write.Body read();
  }

  /**
   * What a source holds.
   *
   * @param failures what could not be listed, by id
   * @param complete false if documents may be missing from it, so that none may be retired
   * @param skipped how many entries are not documents
   */
  record Listing(List<Item> items, List<WriteResult> failures, boolean complete, int skipped) {}

  Listing list();

  /** Whether a complete listing would have this id, if the document still existed. */
  boolean covers(String id);
}
