package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.report.Rounds;
import dev.gannet.core.error.GannetException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The outcome of requests from several callers, each with a thread. */
public record Load(double perSecond, Histogram nanos) {
  static final int CLOSED_CONNECTIONS = 32;
  private static final int OPEN_CONNECTIONS = 64;

  /** What a connection does with a numbered turn. It returns false when there are no more. */
  @FunctionalInterface
  private interface Turn<C> {
    boolean take(C connection, int number, Histogram nanos) throws IOException;
  }

  /** Looks at a response that has arrived. */
  @FunctionalInterface
  interface Check {
    void accept(JsonNode response) throws IOException;
  }

  /** One thread's way of making a numbered request. */
  @FunctionalInterface
  public interface Caller extends Closeable {
    void call(int number) throws IOException;

    @Override
    default void close() throws IOException {}
  }

  /** Gives each thread what it sends with. */
  @FunctionalInterface
  public interface Opener<C extends Closeable> {
    C open() throws IOException;
  }

  static Load closed(int port, List<byte[]> requests, double seconds) throws IOException {
    return closed(port, requests, CLOSED_CONNECTIONS, seconds);
  }

  public static Load closed(int port, List<byte[]> requests, int connections, double seconds)
      throws IOException {
    return closed(
        connections,
        seconds,
        () -> {
          Connection connection = new Connection(port);
          return new Caller() {
            @Override
            public void call(int number) throws IOException {
              connection.send(requests.get(number % requests.size()));
            }

            @Override
            public void close() throws IOException {
              connection.close();
            }
          };
        });
  }

  /** Closed loop: each caller sends its next request when the last is answered. */
  public static Load closed(int callers, double seconds, Opener<Caller> opener) throws IOException {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    return run(
        opener,
        callers,
        (caller, number, nanos) -> {
          long sentAt = System.nanoTime();
          caller.call(number);
          long answeredAt = System.nanoTime();
          nanos.recordValue(answeredAt - sentAt);
          return answeredAt < end;
        });
  }

  /**
   * Open loop: requests fall due at a fixed rate, and are timed from then, so that queueing counts.
   */
  static Load open(int port, List<byte[]> requests, double perSecond, double seconds)
      throws IOException {
    long start = System.nanoTime() + Duration.ofMillis(100).toNanos();
    return run(
        () -> new Connection(port),
        OPEN_CONNECTIONS,
        (connection, number, nanos) -> {
          if (number >= Math.ceil(perSecond * seconds)) {
            return false;
          }
          long dueAt = start + (long) (number * 1e9 / perSecond);
          for (long wait; (wait = dueAt - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(wait);
          }
          connection.send(requests.get(number % requests.size()));
          nanos.recordValue(System.nanoTime() - dueAt);
          return true;
        });
  }

  /** Sends each request once. */
  static Load once(int port, List<byte[]> requests, int connections, Check check)
      throws IOException {
    return run(
        () -> new Connection(port),
        connections,
        (connection, number, nanos) -> {
          if (number >= requests.size()) {
            return false;
          }
          long sentAt = System.nanoTime();
          connection.send(requests.get(number));
          nanos.recordValue(System.nanoTime() - sentAt);
          check.accept(connection.json());
          return true;
        });
  }

  public static Histogram histogram() {
    return new ConcurrentHistogram(Duration.ofHours(1).toNanos(), 3);
  }

  private static <C extends Closeable> Load run(Opener<C> opener, int connections, Turn<C> turn)
      throws IOException {
    Histogram nanos = histogram();
    AtomicInteger next = new AtomicInteger();
    AtomicReference<IOException> failure = new AtomicReference<>();
    long startedAt = System.nanoTime();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int i = 0; i < connections; i++) {
        threads.execute(
            () -> {
              try (C connection = opener.open()) {
                for (boolean more = true; more && failure.get() == null; ) {
                  more = turn.take(connection, next.getAndIncrement(), nanos);
                }
              } catch (IOException | RuntimeException e) {
                failure.set(new IOException(GannetException.reason(e), e));
              }
            });
      }
    }
    IOException failed = failure.get();
    if (failed != null) {
      throw failed;
    }
    return new Load(nanos.getTotalCount() / Rounds.secondsSince(startedAt), nanos);
  }

  /** The median rate, and all of the latencies. */
  public static Load combine(List<Load> rounds) {
    Histogram all = rounds.getFirst().nanos().copy();
    rounds.stream().skip(1).forEach(round -> all.add(round.nanos()));
    return new Load(Rounds.median(rounds.stream().map(Load::perSecond).toList()), all);
  }

  /** The rate of things, when each request holds this many. */
  public Load times(int each) {
    return new Load(perSecond * each, nanos);
  }

  public double millisAt(double percentile) {
    return nanos.getValueAtPercentile(percentile) / 1e6;
  }

  ObjectNode putLatencies(ObjectNode row, String prefix) {
    return row.put(prefix + "p50_ms", millisAt(50))
        .put(prefix + "p99_ms", millisAt(99))
        .put(prefix + "p99.9_ms", millisAt(99.9));
  }
}
