package dev.gannet.core.telemetry;

import io.micrometer.core.instrument.Tags;

/** A count that only rises. See {@link Metrics}. */
public final class Counter extends Family<io.micrometer.core.instrument.Counter> {
  /** {@code name} is as Prometheus shows it, so ends in {@code _total}. */
  public Counter(String name, String help, String... labels) {
    super(name, help, labels);
  }

  /** Adding 0 creates the series, without which Prometheus cannot see its first rise. */
  public void add(long amount, String... labelValues) {
    if (Metrics.isStarted()) {
      series(labelValues).increment((double) amount);
    }
  }

  @Override
  io.micrometer.core.instrument.Counter register(Tags tags) {
    return io.micrometer.core.instrument.Counter.builder(name)
        .description(help)
        .tags(tags)
        .register(Metrics.registry());
  }
}
