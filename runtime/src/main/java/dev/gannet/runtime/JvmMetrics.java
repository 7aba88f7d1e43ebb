package dev.gannet.runtime;

import dev.gannet.core.telemetry.Metrics;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Micrometer's metrics of the JVM, once for the process however many engines it has. */
final class JvmMetrics {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private JvmMetrics() {}

  static void start() {
    if (!STARTED.getAndSet(true)) {
      Stream.of(
              new JvmMemoryMetrics(),
              new JvmGcMetrics(),
              new JvmThreadMetrics(),
              new ProcessorMetrics(),
              new FileDescriptorMetrics(),
              new UptimeMetrics())
          .forEach(meters -> meters.bindTo(Metrics.registry()));
    }
  }
}
