package dev.gannet.ingest.source;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Item;
import dev.gannet.core.write.WriteResult;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a source's documents come from. Every method blocks, and throws a {@link GannetException}
 * that names the cause. Only {@link ErrorCode#SOURCE_UNAVAILABLE}, as for a 429 or a 5xx, and
 * unforeseen errors are tried again.
 */
public interface Connector {
  /**
   * Part of what a source holds.
   *
   * @param failures what could not be listed, by id
   * @param skipped how many entries are not documents
   * @param whole false if documents may be missing from it, so that none may be retired
   * @param next the cursor of the next page, which any process may be given; null after the last
   */
  record Page(
      List<Item> items,
      List<WriteResult> failures,
      int skipped,
      boolean whole,
      @Nullable String next) {}

  /** A document's bytes. The stamp is no newer than they are. */
  record Fetched(
      String fileName, byte[] bytes, @Nullable String stamp, @Nullable Instant modifiedAt) {}

  /** No cursor asks for the first page. */
  Page list(@Nullable String cursor);

  /** Empty only if the source is within reach, and a listing would not have it. */
  Optional<Item> find(String id);

  Fetched fetch(Item item);

  /** Whether a complete listing would have this id, if the document still existed. */
  default boolean covers(String id) {
    return true;
  }
}
