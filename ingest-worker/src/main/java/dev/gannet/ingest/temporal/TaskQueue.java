package dev.gannet.ingest.temporal;

import dev.gannet.core.error.GannetException;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of work that workers poll for, each with its own concurrency. */
public enum TaskQueue {
  /** The workflows themselves, listing and bookkeeping. */
  DISCOVERY,
  /** Fetching, publishing, deleting and merging. */
  IO,
  PARSE_OCR,
  /** Cutting and embedding. */
  EMBED;

  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static TaskQueue parse(String field, String key) {
    return Stream.of(values())
        .filter(queue -> queue.key().equalsIgnoreCase(key.strip()))
        .findAny()
        .orElseThrow(
            () ->
                GannetException.invalid(
                    field, "takes `discovery`, `io`, `parse-ocr` and `embed`."));
  }
}
