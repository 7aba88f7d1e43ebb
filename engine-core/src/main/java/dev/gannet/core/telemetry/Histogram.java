package dev.gannet.core.telemetry;

import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;

/** Values counted in fixed buckets, so that those of many nodes add up. See {@link Metrics}. */
public final class Histogram extends Family<DistributionSummary> {
  /** The upper bounds of the buckets. */
  public enum Scale {
    /** Seconds, for what a caller waits for. */
    REQUEST(
        0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5,
        10),
    /** Seconds, for work in the background. */
    JOB(0.1, 0.5, 1, 5, 15, 60, 300, 900, 3600, 21_600, 86_400),
    COUNT(1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096);

    @SuppressWarnings("ImmutableEnumChecker") // Never written.
    private final double[] bounds;

    Scale(double... bounds) {
      this.bounds = bounds;
    }
  }

  private final Scale scale;

  /** A duration's name ends in {@code _seconds}. */
  public Histogram(String name, String help, Scale scale, String... labels) {
    super(name, help, labels);
    this.scale = scale;
  }

  /** A value below zero, as when two machines' clocks differ, counts as zero. */
  public void record(double value, String... labelValues) {
    if (Metrics.isStarted()) {
      series(labelValues).record(Math.max(0, value));
    }
  }

  public void record(Duration duration, String... labelValues) {
    record(duration.toSeconds() + duration.toNanosPart() / 1e9, labelValues);
  }

  public void recordNanos(long nanos, String... labelValues) {
    record(nanos / 1e9, labelValues);
  }

  @Override
  DistributionSummary register(Tags tags) {
    return DistributionSummary.builder(name)
        .description(help)
        .tags(tags)
        .serviceLevelObjectives(scale.bounds)
        .register(Metrics.registry());
  }
}
