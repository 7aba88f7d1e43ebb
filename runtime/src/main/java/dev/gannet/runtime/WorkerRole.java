package dev.gannet.runtime;

import dev.gannet.ingest.temporal.TaskQueue;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The task queues that a worker polls. */
public final class WorkerRole {
  static final WorkerRole EVERYTHING = new WorkerRole(EnumSet.allOf(TaskQueue.class));

  private final Set<TaskQueue> queues;

  private WorkerRole(Set<TaskQueue> queues) {
    this.queues = queues;
  }

  /** No name means every queue. Throws for a wrong name, or if Temporal is not configured. */
  public static WorkerRole of(Settings settings, List<String> names) {
    Set<TaskQueue> queues = EnumSet.noneOf(TaskQueue.class);
    names.forEach(name -> queues.add(TaskQueue.parse("--queues", name)));
    if (IngestionSettings.temporal(settings).isEmpty()) {
      throw Ingesting.needsTemporal();
    }
    return queues.isEmpty() ? EVERYTHING : new WorkerRole(queues);
  }

  Set<TaskQueue> queues() {
    return queues;
  }

  @Override
  public String toString() {
    return queues.stream().map(TaskQueue::key).collect(Collectors.joining(", "));
  }
}
