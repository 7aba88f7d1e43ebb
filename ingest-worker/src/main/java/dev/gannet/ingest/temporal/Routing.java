package dev.gannet.ingest.temporal;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.Priority;
import io.temporal.common.RetryOptions;
import java.time.Duration;

/**
 * Where activities go, and when Temporal gives one up. A workflow gets it as input, because on
 * replay it must not see a worker's own settings.
 *
 * <p>No limit counts the time in a queue, so a backlog fails nothing. A stage enforces its limits
 * for each document itself; Temporal notices a lost worker by its heartbeat.
 *
 * @param attempts how often an activity is tried through outages and lost workers
 * @param historyEvents after so many, a workflow continues as new
 * @param upsertTimeout for each thousand passages that a batch publishes
 * @param metadataTimeout for one transaction of the catalog
 */
public record Routing(
    String queuePrefix,
    Duration heartbeatTimeout,
    int attempts,
    int historyEvents,
    Duration upsertTimeout,
    Duration metadataTimeout) {
  static final Duration LONGEST_STEP = Duration.ofDays(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final int PASSAGES_PER_UPSERT = 1000;

  public String queue(TaskQueue queue) {
    return queuePrefix + queue.key();
  }

  /** Urgent work leaves a queue first, and tenants take turns. */
  static Priority priority(String tenant, int priority) {
    // A fairness key may have 64 bytes.
    return Priority.newBuilder()
        .setPriorityKey(priority)
        .setFairnessKey(tenant.substring(0, Math.min(tenant.length(), 64)))
        .build();
  }

  ActivityOptions step(TaskQueue queue, Priority priority) {
    return options(queue, priority, LONGEST_STEP, attempts)
        .setHeartbeatTimeout(heartbeatTimeout)
        .build();
  }

  ActivityOptions publishing(int passages, Priority priority) {
    Duration limit =
        upsertTimeout.multipliedBy(1L + passages / PASSAGES_PER_UPSERT).plus(metadataTimeout);
    return options(TaskQueue.IO, priority, limit, attempts)
        .setHeartbeatTimeout(heartbeatTimeout)
        .build();
  }

  /** Tried until it works: a run's status must come true however long the catalog is away. */
  ActivityOptions bookkeeping(Priority priority) {
    return options(TaskQueue.DISCOVERY, priority, metadataTimeout, 0).build();
  }

  private ActivityOptions.Builder options(
      TaskQueue queue, Priority priority, Duration limit, int mostAttempts) {
    return ActivityOptions.newBuilder()
        .setTaskQueue(queue(queue))
        .setPriority(priority)
        .setStartToCloseTimeout(limit)
        .setRetryOptions(
            RetryOptions.newBuilder()
                .setMaximumInterval(LONGEST_PAUSE)
                .setMaximumAttempts(mostAttempts)
                .build());
  }
}
