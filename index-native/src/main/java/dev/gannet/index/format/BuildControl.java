package dev.gannet.index.format;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * How a long build may use the machine.
 *
 * @param threads how many may work on it; the result is the same for any number
 */
public record BuildControl(int threads, BooleanSupplier cancelled) {
  public static final BuildControl ONE_THREAD = new BuildControl(1, () -> false);

  public static BuildControl onAllCores(BooleanSupplier cancelled) {
    return new BuildControl(Runtime.getRuntime().availableProcessors(), cancelled);
  }

  /** Throws {@link CancellationException} if the build should stop. */
  public void checkpoint() {
    if (cancelled.getAsBoolean()) {
      throw new CancellationException();
    }
  }
}
