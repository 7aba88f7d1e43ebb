package dev.gannet.ingest.temporal;

import com.google.protobuf.util.Durations;
import dev.gannet.core.telemetry.Gauge;
import io.temporal.api.enums.v1.TaskQueueType;
import io.temporal.api.workflowservice.v1.DescribeTaskQueueRequest;
import io.temporal.api.workflowservice.v1.DescribeTaskQueueResponse;
import java.util.concurrent.TimeUnit;

/**
 * What Temporal says of the task queues, as gauges. Servers ask too, since all workers may be down.
 */
public final class QueueGauges {
  private static final Gauge DEPTH =
      new Gauge(
          "gannet_temporal_queue_depth", "About how many tasks wait in a queue.", "queue", "task");
  private static final Gauge AGE =
      new Gauge(
          "gannet_temporal_queue_age_seconds",
          "About how long the oldest of them has waited.",
          "queue",
          "task");
  private static final Gauge POLLERS =
      new Gauge(
          "gannet_temporal_queue_pollers",
          "Workers that polled a queue in the last minutes.",
          "queue",
          "task");

  private QueueGauges() {}

  /** Blocks, and throws if Temporal does not answer. */
  public static void sample(TemporalSettings settings) {
    try (TemporalConnection connection = new TemporalConnection(settings, "unused", false)) {
      sample(connection, settings, TaskQueue.DISCOVERY, TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW);
      for (TaskQueue queue : TaskQueue.values()) {
        sample(connection, settings, queue, TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY);
      }
    }
  }

  private static void sample(
      TemporalConnection connection,
      TemporalSettings settings,
      TaskQueue queue,
      TaskQueueType type) {
    DescribeTaskQueueRequest.Builder request =
        DescribeTaskQueueRequest.newBuilder()
            .setNamespace(settings.namespace())
            .setTaskQueueType(type)
            .setReportStats(true);
    request.getTaskQueueBuilder().setName(settings.routing().queue(queue));
    DescribeTaskQueueResponse found =
        connection.call(
            () ->
                connection
                    .client()
                    .getWorkflowServiceStubs()
                    .blockingStub()
                    .withDeadlineAfter(5, TimeUnit.SECONDS)
                    .describeTaskQueue(request.build()));
    String task = type == TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW ? "workflow" : "activity";
    DEPTH.set((double) found.getStats().getApproximateBacklogCount(), queue.key(), task);
    AGE.set(
        Durations.toSecondsAsDouble(found.getStats().getApproximateBacklogAge()),
        queue.key(),
        task);
    POLLERS.set(found.getPollersCount(), queue.key(), task);
  }
}
