package dev.gannet.core.telemetry;

import dev.gannet.core.error.GannetException;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A timed part of a trace. A trace has an id for errors and logs even when nothing is exported.
 * Outside a trace, and in one that is not sampled, opening a span costs one check and loads nothing
 * of OpenTelemetry.
 *
 * <p>Names and attributes leave the process: they hold no query, document text or error message.
 */
public final class Span {
  private static final Span NONE = new Span(null);
  private static final ThreadLocal<Span> CURRENT = ThreadLocal.withInitial(() -> NONE);
  private static final AtomicReference<@Nullable Supplier<Tracer>> EXPORTER =
      new AtomicReference<>();

  private final io.opentelemetry.api.trace.@Nullable Span span;

  /** Ends a thread's time in a span. */
  public interface Entered extends AutoCloseable {
    @Override
    void close();
  }

  private Span(io.opentelemetry.api.trace.@Nullable Span span) {
    this.span = span;
  }

  /** Sends the process's spans to the tracer, which is first asked for when one opens. */
  public static void exportTo(Supplier<Tracer> tracer) {
    EXPORTER.set(tracer);
  }

  public static void stopExporting(Supplier<Tracer> tracer) {
    EXPORTER.compareAndSet(tracer, null);
  }

  /** Loads the tracer now, so that no event loop has to. */
  public static void warmUp() {
    Supplier<Tracer> tracer = EXPORTER.get();
    if (tracer != null) {
      var _ = tracer.get();
    }
  }

  /** The span that this thread has entered, or one that does nothing. */
  public static Span current() {
    return CURRENT.get();
  }

  /** Goes on with the trace of a W3C {@code traceparent}, or without a valid one begins a trace. */
  public static Span resume(@Nullable String traceparent, String name) {
    return new Span(Roots.start(traceparent, name, false));
  }

  /** Like {@link #resume}, for a request that this process answers. */
  public static Span serve(@Nullable String traceparent, String name) {
    return new Span(Roots.start(traceparent, name, true));
  }

  public Span child(String name) {
    Supplier<Tracer> tracer = EXPORTER.get();
    // One that is not recorded can stand in for its children: ending it does nothing.
    return span == null || tracer == null || !span.getSpanContext().isSampled()
        ? this
        : new Span(tracer.get().spanBuilder(name).setParent(Context.root().with(span)).startSpan());
  }

  public Span with(String attribute, String value) {
    if (span != null && span.isRecording()) {
      span.setAttribute(attribute, value);
    }
    return this;
  }

  public Span with(String attribute, long value) {
    if (span != null && span.isRecording()) {
      span.setAttribute(attribute, value);
    }
    return this;
  }

  /** Runs {@code work} inside this span, and ends it. */
  public <T extends @Nullable Object> T call(Supplier<T> work) {
    Throwable failure = null;
    try (Entered _ = enter()) {
      return work.get();
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e;
    } finally {
      end(failure);
    }
  }

  /** Runs {@code work} inside this span, and ends it. */
  public void run(Runnable work) {
    call(
        () -> {
          work.run();
          return true;
        });
  }

  /** Starts {@code work} inside this span, which ends when the work does. */
  public <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> work) {
    try (Entered _ = enter()) {
      return endWith(work.get());
    } catch (RuntimeException | Error e) {
      end(e);
      throw e;
    }
  }

  /** Ends this span when {@code work} completes, and returns that same future. */
  public <T> CompletableFuture<T> endWith(CompletableFuture<T> work) {
    if (span != null && span.isRecording()) {
      var _ = work.whenComplete((_, failure) -> end(failure));
    }
    return work;
  }

  /** Makes this the thread's current span, whose trace its log lines name. */
  public Entered enter() {
    Span outer = CURRENT.get();
    CURRENT.set(this);
    return () -> CURRENT.set(outer);
  }

  /** Gives {@code threads} tasks that run inside this span. */
  public Executor carry(Executor threads) {
    return task ->
        threads.execute(
            () -> {
              try (Entered _ = enter()) {
                task.run();
              }
            });
  }

  /** Of a failure only the code is kept, since a message may quote its input. */
  public void end(@Nullable Throwable failure) {
    if (span != null && span.isRecording()) {
      if (failure != null) {
        span.setStatus(StatusCode.ERROR).setAttribute("error.type", typeOf(failure));
      }
      span.end();
    }
  }

  private static String typeOf(Throwable failure) {
    return failure instanceof CancellationException
            || failure.getCause() instanceof CancellationException
        ? "CANCELLED"
        : GannetException.from(failure).code().name();
  }

  /** Null outside a trace. */
  public @Nullable String traceId() {
    return span == null ? null : span.getSpanContext().getTraceId();
  }

  /** What {@link #resume} takes, in any process. Null outside a trace. */
  public @Nullable String traceparent() {
    if (span == null) {
      return null;
    }
    SpanContext ids = span.getSpanContext();
    return String.join("-", "00", ids.getTraceId(), ids.getSpanId(), ids.getTraceFlags().asHex());
  }

  /** Starts a process's first span of a trace. Apart, so that it is loaded only when one starts. */
  private static final class Roots implements TextMapGetter<String> {
    private static final Roots HEADER = new Roots();

    static io.opentelemetry.api.trace.Span start(
        @Nullable String traceparent, String name, boolean server) {
      Context parent =
          traceparent == null
              ? Context.root()
              : W3CTraceContextPropagator.getInstance()
                  .extract(Context.root(), traceparent, HEADER);
      Supplier<Tracer> tracer = EXPORTER.get();
      if (tracer != null) {
        return tracer
            .get()
            .spanBuilder(name)
            .setParent(parent)
            .setSpanKind(server ? SpanKind.SERVER : SpanKind.INTERNAL)
            .startSpan();
      }
      var given = io.opentelemetry.api.trace.Span.fromContext(parent);
      if (given.getSpanContext().isValid()) {
        return given;
      }
      ThreadLocalRandom random = ThreadLocalRandom.current();
      return io.opentelemetry.api.trace.Span.wrap(
          SpanContext.create(
              TraceId.fromLongs(random.nextLong(), random.nextLong()),
              SpanId.fromLong(random.nextLong()),
              TraceFlags.getDefault(),
              TraceState.getDefault()));
    }

    @Override
    public Iterable<String> keys(String traceparent) {
      return List.of("traceparent");
    }

    @Override
    public @Nullable String get(@Nullable String traceparent, String key) {
      return key.equals("traceparent") ? traceparent : null;
    }
  }
}
