package dev.gannet.core;

/** Hears how far a long job is. It may throw to cancel the job. */
@FunctionalInterface
public interface Progress {
  Progress NONE = (_, _, _) -> {};

  void update(String activity, long done, long total);
}
