package dev.gannet.core.telemetry;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Locale;

/**
 * The process's metrics. Code declares a {@link Counter}, {@link Histogram} or {@link Gauge} as a
 * constant and records from any thread. Until a server or a worker calls {@link #start}, recording
 * does nothing and loads no library, so that a short command pays nothing.
 *
 * <p>Anyone who reaches the port can read them, and each set of label values stays in memory: a
 * label is never a tenant, a document, a run, a path or any text of a user's.
 */
public final class Metrics {
  private static volatile boolean started;

  private Metrics() {}

  public static void start() {
    started = true;
  }

  public static boolean isStarted() {
    return started;
  }

  /** A constant as a label's value. */
  public static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  /** For libraries that bring their own meters. */
  public static MeterRegistry registry() {
    return Loaded.REGISTRY;
  }

  /** Everything in Prometheus's text format. It takes milliseconds, so not on an event loop. */
  public static String scrape() {
    return Loaded.PROMETHEUS.scrape();
  }

  private static final class Loaded {
    static final PrometheusMeterRegistry PROMETHEUS =
        new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    // Under both types, because the JVM would load them to verify a conversion in the outer class.
    static final MeterRegistry REGISTRY = PROMETHEUS;
  }
}
