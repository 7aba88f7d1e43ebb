package dev.gannet.ingest.temporal;

import com.uber.m3.tally.Buckets;
import com.uber.m3.tally.Capabilities;
import com.uber.m3.tally.CapableOf;
import com.uber.m3.tally.RootScopeBuilder;
import com.uber.m3.tally.Scope;
import com.uber.m3.tally.StatsReporter;
import com.uber.m3.util.Duration;
import dev.gannet.core.telemetry.Counter;
import dev.gannet.core.telemetry.Histogram;
import io.temporal.serviceclient.MetricsTag;
import io.temporal.worker.MetricsType;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Passes on the few of the SDK's metrics that an operator acts on, with only their bounded labels.
 */
final class SdkMetrics implements StatsReporter {
  private static final Histogram WAITS =
      new Histogram(
          "gannet_temporal_schedule_to_start_seconds",
          "Time that a task waited for a worker.",
          Histogram.Scale.JOB,
          "queue",
          "task");
  private static final Histogram ACTIVITIES =
      new Histogram(
          "gannet_temporal_activity_seconds",
          "Time of each attempt at an activity.",
          Histogram.Scale.JOB,
          "activity");
  private static final Counter FAILURES =
      new Counter(
          "gannet_temporal_activity_failures_total",
          "Attempts at an activity that failed.",
          "activity");
  private static final Histogram WORKFLOWS =
      new Histogram(
          "gannet_temporal_workflow_seconds",
          "A workflow's age when it ended.",
          Histogram.Scale.JOB,
          "workflow");
  private static final Counter TASK_FAILURES =
      new Counter(
          "gannet_temporal_workflow_task_failures_total",
          "Workflow tasks that failed, as on a replay that differs.");

  private final Routing routing;

  private SdkMetrics(Routing routing) {
    this.routing = routing;
  }

  /** It has a thread, so it must be closed. */
  static Scope scope(Routing routing) {
    TASK_FAILURES.add(0);
    return new RootScopeBuilder()
        .reporter(new SdkMetrics(routing))
        .reportEvery(Duration.ofSeconds(1));
  }

  @Override
  public void reportTimer(String name, Map<String, String> tags, Duration time) {
    switch (name) {
      case MetricsType.ACTIVITY_SCHEDULE_TO_START_LATENCY ->
          WAITS.recordNanos(time.getNanos(), queue(tags), "activity");
      case MetricsType.WORKFLOW_TASK_SCHEDULE_TO_START_LATENCY ->
          WAITS.recordNanos(time.getNanos(), TaskQueue.DISCOVERY.key(), "workflow");
      case MetricsType.ACTIVITY_EXEC_LATENCY -> {
        ACTIVITIES.recordNanos(time.getNanos(), activity(tags));
        FAILURES.add(0, activity(tags));
      }
      case MetricsType.WORKFLOW_E2E_LATENCY ->
          WORKFLOWS.recordNanos(time.getNanos(), tags.getOrDefault(MetricsTag.WORKFLOW_TYPE, ""));
      default -> {}
    }
  }

  @Override
  public void reportCounter(String name, Map<String, String> tags, long count) {
    switch (name) {
      case MetricsType.ACTIVITY_EXEC_FAILED_COUNTER -> FAILURES.add(count, activity(tags));
      case MetricsType.WORKFLOW_TASK_EXECUTION_FAILURE_COUNTER -> TASK_FAILURES.add(count);
      default -> {}
    }
  }

  private static String activity(Map<String, String> tags) {
    return tags.getOrDefault(MetricsTag.ACTIVITY_TYPE, "");
  }

  private String queue(Map<String, String> tags) {
    return Stream.of(TaskQueue.values())
        .filter(queue -> routing.queue(queue).equals(tags.get(MetricsTag.TASK_QUEUE)))
        .map(TaskQueue::key)
        .findAny()
        .orElse("other");
  }

  @Override
  public void reportGauge(String name, Map<String, String> tags, double value) {}

  @Override
  public void reportHistogramValueSamples(
      String name, Map<String, String> tags, Buckets buckets, double from, double to, long count) {}

  @Override
  public void reportHistogramDurationSamples(
      String name,
      Map<String, String> tags,
      Buckets buckets,
      Duration from,
      Duration to,
      long count) {}

  @Override
  public Capabilities capabilities() {
    return CapableOf.REPORTING_TAGGING;
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
