package dev.gannet.runtime;

import dev.gannet.core.telemetry.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends traces and words log lines as the settings say. Without an endpoint nothing is sent: no
 * {@code OTEL_} variable and no default of the library counts.
 */
final class Tracing implements AutoCloseable {
  private static final String DEFAULT_RATIO = "0.01";
  private static final String TRACES = "/v1/traces";

  private final @Nullable Export export;

  Tracing(Settings settings) {
    settings.choice(Setting.LOG_FORMAT, LogFormat.TEXT).use();
    double ratio = ratio(settings.given(Setting.TRACE_RATIO).orElse(DEFAULT_RATIO).strip());
    export =
        settings
            .given(Setting.OTLP_ENDPOINT)
            .map(url -> new Export(endpoint(url.strip()), ratio))
            .orElse(null);
    if (export != null) {
      Span.exportTo(export);
    }
  }

  private static double ratio(String text) {
    try {
      double ratio = Double.parseDouble(text);
      if (ratio >= 0 && ratio <= 1) {
        return ratio;
      }
    } catch (NumberFormatException _) {
      // Reported below, like a number out of range.
    }
    throw Settings.invalid("`trace_ratio` must be a number from 0 to 1.");
  }

  /** The message does not quote the URL, which may hold a password. */
  private static String endpoint(String text) {
    try {
      URI url = new URI(text);
      if (text.matches("https?://[^@?#]+") && url.getHost() != null) {
        String base = text.replaceFirst("/+$", "");
        return base.endsWith(TRACES) ? base : base + TRACES;
      }
    } catch (URISyntaxException _) {
      // Reported below.
    }
    throw Settings.invalid(
        "`otlp_endpoint` must be a URL such as http://collector:4318, without a password or a"
            + " query.");
  }

  @Override
  public void close() {
    if (export != null) {
      Span.stopExporting(export);
      export.close();
    }
  }

  /** Starts the SDK at the first span, which a command that only searches never opens. */
  private static final class Export implements Supplier<Tracer> {
    private static final Duration LONGEST_FLUSH = Duration.ofSeconds(3);

    private final String endpoint;
    private final double ratio;
    private @Nullable SdkTracerProvider provider;
    private volatile @Nullable Tracer tracer;

    Export(String endpoint, double ratio) {
      this.endpoint = endpoint;
      this.ratio = ratio;
    }

    @Override
    public Tracer get() {
      Tracer started = tracer;
      return started != null ? started : start();
    }

    private synchronized Tracer start() {
      if (provider == null) {
        provider =
            SdkTracerProvider.builder()
                .setResource(
                    Resource.getDefault().toBuilder()
                        .put("service.name", "gannet")
                        .put("service.instance.id", UUID.randomUUID().toString())
                        .build())
                .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(ratio)))
                // Its queue is bounded: while the receiver is slow or away, spans are dropped.
                .addSpanProcessor(
                    BatchSpanProcessor.builder(
                            OtlpHttpSpanExporter.builder().setEndpoint(endpoint).build())
                        .build())
                .build();
      }
      Tracer started = provider.get("dev.gannet");
      tracer = started;
      return started;
    }

    synchronized void close() {
      if (provider != null) {
        provider.shutdown().join(LONGEST_FLUSH.toSeconds(), TimeUnit.SECONDS);
      }
    }
  }
}
