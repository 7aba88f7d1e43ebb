package dev.gannet.ingest.temporal;

import dev.gannet.core.schedule.Schedule;
import dev.gannet.core.schedule.Scheduler;
import dev.gannet.core.telemetry.Counter;
import dev.gannet.core.telemetry.Gauge;
import dev.gannet.core.telemetry.Histogram;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What workers export about schedules. */
public final class ScheduleMetrics {
  private static final String ID = "schedule_id";
  private static final Counter RUNS =
      new Counter("gannet_schedule_runs_total", "Firings by outcome.", ID, "outcome");
  private static final Histogram LATENCY =
      new Histogram(
          "gannet_schedule_start_latency_seconds",
          "From a firing's due time until a worker began it.",
          Histogram.Scale.JOB);
  private static final Gauge SKIPS =
      new Gauge(
          "gannet_schedule_overlap_skips", "Firings dropped because the last one still ran.", ID);
  private static final Gauge PAUSED = new Gauge("gannet_schedule_paused", "1 if it is paused.", ID);
  private static final Gauge INTENDED =
      new Gauge(
          "gannet_schedule_pause_intended", "1 if the schedule file or the API paused it.", ID);

  private ScheduleMetrics() {}

  /** Starts each schedule's counters at zero, so that Prometheus sees their first rise. */
  public static void expect(Set<String> schedules) {
    schedules.forEach(
        id ->
            Stream.of(ScheduledIngestion.Outcome.values()).forEach(outcome -> add(id, outcome, 0)));
    RUNS.removeIf(labels -> !schedules.contains(labels.getFirst()));
  }

  public static void observe(List<Scheduler.Description> schedules) {
    Set<String> ids = new HashSet<>();
    for (Scheduler.Description found : schedules) {
      String id = found.state().schedule().id();
      ids.add(id);
      SKIPS.set((double) found.overlapSkips(), id);
      // This one first, lest a scrape in between take an intended pause for an unexpected one.
      INTENDED.set(found.state().pauseIsIntended() ? 1 : 0, id);
      PAUSED.set(found.state().paused() ? 1 : 0, id);
    }
    Stream.of(SKIPS, PAUSED, INTENDED)
        .forEach(gauge -> gauge.removeIf(labels -> !ids.contains(labels.getFirst())));
  }

  /** A firing that is older than the catch-up window is a backfill, and not late. */
  static void began(Schedule schedule, @Nullable Instant dueAt) {
    Duration late = dueAt == null ? null : Duration.between(dueAt, Instant.now());
    if (late != null && late.toSeconds() <= schedule.catchupWindowSeconds()) {
      LATENCY.record(late);
    }
  }

  static void count(String schedule, ScheduledIngestion.Outcome outcome) {
    add(schedule, outcome, 1);
  }

  private static void add(String schedule, ScheduledIngestion.Outcome outcome, int count) {
    RUNS.add(count, schedule, outcome.name().toLowerCase(Locale.ROOT));
  }
}
