package dev.gannet.core.write;

import dev.gannet.core.error.GannetException;
import org.jspecify.annotations.Nullable;

/** What became of one write. */
public record WriteResult(String id, Status status, @Nullable GannetException error) {

  /** {@code STALE} means that a newer write had already won. */
  public enum Status {
    CREATED,
    UPDATED,
    UNCHANGED,
    DELETED,
    STALE,
    FAILED
  }

  public static WriteResult failed(String id, GannetException cause) {
    return new WriteResult(id, Status.FAILED, cause);
  }
}
