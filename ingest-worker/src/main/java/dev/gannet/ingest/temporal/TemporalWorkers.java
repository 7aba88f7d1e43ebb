package dev.gannet.ingest.temporal;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.catalog.RunCatalog;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Connections;
import dev.gannet.core.ingestion.Ingestions;
import dev.gannet.core.ingestion.Launcher;
import dev.gannet.ingest.step.BatchStore;
import dev.gannet.ingest.step.Steps;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls task queues. It starts in the background, and waits for Temporal for as long as that takes.
 */
public final class TemporalWorkers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TemporalWorkers.class);
  private static final Duration DRAIN = Duration.ofSeconds(20);

  /**
   * Under the ten seconds of a workflow task. The SDK's one second is less than busy cores need.
   */
  private static final Duration LONGEST_WORKFLOW_PAUSE = Duration.ofSeconds(8);

  private final TemporalConnection connection;
  private final WorkerFactory factory;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();

  /** What the activities call. */
  public record Services(
      Steps steps,
      BatchStore batches,
      RunCatalog runs,
      Ingestions ingestions,
      Launcher launcher,
      Connections connections) {}

  public TemporalWorkers(
      TemporalSettings settings, String catalogKey, Set<TaskQueue> queues, Services services) {
    connection = new TemporalConnection(settings, catalogKey, true);
    factory = WorkerFactory.newInstance(connection.client());
    for (TaskQueue queue : queues) {
      int slots = requireNonNull(settings.slots().get(queue));
      Worker worker =
          factory.newWorker(
              settings.routing().queue(queue),
              WorkerOptions.newBuilder()
                  .setMaxConcurrentActivityExecutionSize(slots)
                  .setMaxConcurrentActivityTaskPollers(Math.min(slots, 4))
                  // An eager activity would pass the queue, and the urgent work in it.
                  .setDisableEagerExecution(true)
                  .setMaxHeartbeatThrottleInterval(
                      settings.routing().heartbeatTimeout().dividedBy(4))
                  .setDefaultDeadlockDetectionTimeout(LONGEST_WORKFLOW_PAUSE.toMillis())
                  .build());
      worker.registerActivitiesImplementations(
          new RunSteps(
              services.steps(), services.runs(), services.ingestions(), services.launcher()),
          new BatchSteps(services.steps(), services.batches()),
          new FiringSteps(services.launcher(), services.connections(), settings.routing()));
      if (queue == TaskQueue.DISCOVERY) {
        worker.registerWorkflowImplementationTypes(Workflows.ALL.toArray(Class<?>[]::new));
      }
    }
    Thread.ofPlatform().daemon().name("gannet-workers").start(this::startWhenReachable);
  }

  private void startWhenReachable() {
    for (String complaint = ""; !started.isDone(); ) {
      try {
        connection.check();
        started.complete(connection.call(this::start));
      } catch (GannetException e) {
        if (!e.getMessage().equals(complaint) && !started.isDone()) {
          LOG.warn("{} Trying again until it works.", e.getMessage());
        }
        complaint = e.getMessage();
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
      }
    }
  }

  private synchronized boolean start() {
    if (!started.isDone()) {
      factory.start();
    }
    return true;
  }

  /** Completes once the queues are being polled. */
  public CompletableFuture<?> started() {
    return started;
  }

  /**
   * Takes no more work, and gives what is under way some time. Other workers take over the rest.
   */
  @Override
  public synchronized void close() {
    started.cancel(false);
    factory.shutdown();
    factory.awaitTermination(DRAIN.toSeconds(), TimeUnit.SECONDS);
    factory.shutdownNow();
    connection.close();
  }
}
