package dev.gannet.ingest.run;

import dev.gannet.core.Progress;
import dev.gannet.core.catalog.RunCatalog;
import dev.gannet.core.concurrent.Admission;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Launcher;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.ingestion.RunRequest;
import dev.gannet.core.ingestion.Runner;
import dev.gannet.ingest.step.Steps;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs runs in this process. One that the process does not outlive fails, and keeps what it
 * published.
 */
public final class DirectRunner implements Runner, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DirectRunner.class);
  private static final int MOST_SYNCS = 32;
  private static final int MOST_SINGLE_CHANGES = 256;

  private final Steps steps;
  private final RunCatalog runs;
  private final ExecutorService threads = Pools.backgroundOnDemand("runs", 4096);

  // Apart, so that no number of syncs shuts out a single change.
  private final Admission syncs = new Admission(MOST_SYNCS, false);
  private final Admission singleChanges = new Admission(MOST_SINGLE_CHANGES, false);
  private volatile boolean closing;

  public DirectRunner(Steps steps, RunCatalog runs) {
    this.steps = steps;
    this.runs = runs;
  }

  @Override
  public @Nullable String workflowId(String id, String tenant, RunRequest request) {
    return null;
  }

  @Override
  public void launch(Run run) {
    Admission admission = run.request().kind() == RunRequest.Kind.DOCUMENT ? singleChanges : syncs;
    if (!admission.tryEnter(run.tenant(), 1)) {
      throw GannetException.overloaded("ingestions");
    }
    threads.execute(
        () -> {
          try {
            run(run.id(), Progress.NONE, () -> {});
          } catch (RuntimeException e) {
            if (!closing) {
              LOG.warn(
                  "Ingestion {} failed: {}",
                  run.id(),
                  GannetException.from(e).getMessage(),
                  e instanceof GannetException ? null : e);
            }
          } finally {
            admission.leave(run.tenant(), 1);
          }
        });
  }

  /** Runs {@code first} and then the run on the caller's thread. Throws what made it fail. */
  void run(String id, Progress progress, Runnable first) {
    try {
      first.run();
      new DirectRun(steps, id, threads, () -> closing).run(progress);
    } catch (CancellationException e) {
      end(
          id,
          closing ? Run.Status.FAILED : Run.Status.CANCELLED,
          closing ? Launcher.processGone() : null);
      throw e;
    } catch (RuntimeException | Error e) {
      GannetException cause = GannetException.from(e);
      if (cause.code() != ErrorCode.INGESTION_CONFLICT || steps.active(id).isPresent()) {
        end(id, Run.Status.FAILED, cause);
        throw e;
      }
    } finally {
      steps.cleanUp().after(id, false);
    }
  }

  /** While the catalog is away, goes on trying in the background, lest the run keep its lock. */
  private void end(String id, Run.Status status, @Nullable GannetException cause) {
    try {
      runs.finish(id, status, cause);
    } catch (GannetException e) {
      LOG.debug("Could not end ingestion {} yet", id, e);
      if (!closing) {
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, threads)
            .execute(() -> end(id, status, cause));
      }
    }
  }

  @Override
  public void wake(Run run) {
    // A direct run looks at the catalog several times a second.
  }

  @Override
  public Optional<String> whyStranded(Run run) {
    return Optional.empty();
  }

  @Override
  public void cleanUp() {
    steps.cleanUp().run(new Launcher(runs, this, this)::checked);
  }

  @Override
  public void close() {
    closing = true;
    threads.shutdown();
    try {
      // A merge or a download is not waited for: the run then fails as this process's lock ends.
      var _ = threads.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
