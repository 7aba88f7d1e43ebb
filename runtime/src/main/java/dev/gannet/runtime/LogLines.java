package dev.gannet.runtime;

import dev.gannet.core.json.Json;
import dev.gannet.core.telemetry.Span;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;
import tools.jackson.databind.node.ObjectNode;

/**
 * SLF4J's simple logger, which writes JSON instead once {@code log_format} says so. The command
 * line names it as SLF4J's provider; a program that embeds Gannet keeps its own.
 */
public final class LogLines extends SimpleServiceProvider {
  private final ILoggerFactory loggers =
      new SimpleLoggerFactory() {
        @Override
        protected Logger createLogger(String name) {
          return new Lines(name);
        }
      };

  @Override
  public ILoggerFactory getLoggerFactory() {
    return loggers;
  }

  private static final class Lines extends SimpleLogger {
    private static final long serialVersionUID = 1;

    Lines(String name) {
      super(name);
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        String pattern,
        @Nullable Object @Nullable [] arguments,
        @Nullable Throwable failure) {
      if (LogFormat.current() == LogFormat.JSON) {
        System.err.println(
            json(level, MessageFormatter.basicArrayFormat(pattern, arguments), failure));
      } else {
        super.handleNormalizedLoggingCall(level, marker, pattern, arguments, failure);
      }
    }

    private String json(Level level, String message, @Nullable Throwable failure) {
      ObjectNode line =
          Json.MAPPER
              .createObjectNode()
              .put("time", Instant.now().toString())
              .put("level", level.name())
              .put("logger", name)
              .put("message", message);
      String traceId = Span.current().traceId();
      if (traceId != null) {
        line.put("trace_id", traceId);
      }
      if (failure != null) {
        StringWriter stack = new StringWriter();
        failure.printStackTrace(new PrintWriter(stack));
        line.put("exception", stack.toString());
      }
      return line.toString();
    }
  }
}
