package dev.gannet.inference.batch;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;

/** A batch failed for its size or for one of its inputs, so that the rest need not fail with it. */
public final class RetryInHalves extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final GannetException whenAlone;

  /** {@code whenAlone} is the answer to an input that fails by itself. */
  public RetryInHalves(GannetException whenAlone) {
    super(whenAlone);
    this.whenAlone = whenAlone;
  }

  public static RetryInHalves outOfMemory(Exception cause) {
    return new RetryInHalves(
        new GannetException(
            ErrorCode.MODEL_UNAVAILABLE,
            "The model ran out of memory on a single text. Free some GPU memory, or raise"
                + " `gpu_memory_mb`.",
            cause));
  }

  GannetException whenAlone() {
    return whenAlone;
  }
}
