package dev.gannet.index.format;

/** Lets a long build be stopped between steps. */
@FunctionalInterface
public interface BuildControl {
  BuildControl NONE = () -> {};

  /** Throws {@link CancellationException} if the build should stop. */
  void checkpoint();
}
