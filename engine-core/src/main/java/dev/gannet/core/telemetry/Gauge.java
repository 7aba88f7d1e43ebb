package dev.gannet.core.telemetry;

import io.micrometer.core.instrument.Tags;
import java.util.concurrent.atomic.AtomicReference;

/** A value that stays until it is set again. See {@link Metrics}. */
public final class Gauge extends Family<AtomicReference<Double>> {
  public Gauge(String name, String help, String... labels) {
    super(name, help, labels);
  }

  public void set(double value, String... labelValues) {
    if (Metrics.isStarted()) {
      series(labelValues).set(value);
    }
  }

  @Override
  AtomicReference<Double> register(Tags tags) {
    AtomicReference<Double> value = new AtomicReference<>(Double.NaN);
    io.micrometer.core.instrument.Gauge.builder(name, value::get)
        .description(help)
        .tags(tags)
        .register(Metrics.registry());
    return value;
  }
}
