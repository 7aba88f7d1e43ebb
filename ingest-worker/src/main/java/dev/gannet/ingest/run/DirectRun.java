package dev.gannet.ingest.run;

import dev.gannet.core.Progress;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.ingestion.Run;
import dev.gannet.ingest.step.Batch;
import dev.gannet.ingest.step.Stage;
import dev.gannet.ingest.step.Steps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes one run through its steps in this process, with several batches under way. */
final class DirectRun {
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  private final Steps steps;
  private final String id;
  private final Executor threads;
  private final Runnable checkpoint;
  private final List<CompletableFuture<?>> underWay = new ArrayList<>();
  private volatile boolean stopped;

  /** The run stops when {@code closing} turns true. */
  DirectRun(Steps steps, String id, Executor threads, BooleanSupplier closing) {
    this.steps = steps;
    this.id = id;
    this.threads = threads;
    this.checkpoint =
        () -> {
          if (stopped || closing.getAsBoolean()) {
            throw new CancellationException();
          }
        };
  }

  /** Returns once the run has ended or awaits approval. If it throws, the caller must end it. */
  void run(Progress progress) {
    try {
      int next = 0;
      for (Run run = now(); run != null && !run.isSettled(); run = now()) {
        run.report(progress);
        underWay.removeIf(DirectRun::hasSucceeded);
        boolean paused = run.status() == Run.Status.PAUSED;
        boolean batchIsDue = next < run.listing().batches();
        if (!paused && batchIsDue && underWay.size() < steps.policy().batchesFor(run)) {
          int number = next++;
          underWay.add(CompletableFuture.runAsync(() -> runBatch(number), threads));
        } else if (!paused && !run.listing().hasEnded()) {
          steps.discover(run, checkpoint);
        } else if (!paused && !batchIsDue && underWay.isEmpty()) {
          // Read again, for the counts of the last batch.
          steps.active(id).ifPresent(latest -> steps.conclude(latest, checkpoint));
        } else {
          CompletableFuture.anyOf(underWay.toArray(CompletableFuture<?>[]::new))
              .handle((_, _) -> true)
              .completeOnTimeout(false, LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS)
              .join();
        }
      }
    } finally {
      stopped = true;
      underWay.forEach(batch -> batch.handle((_, _) -> true).join());
    }
  }

  private static boolean hasSucceeded(CompletableFuture<?> batch) {
    if (batch.isDone()) {
      Futures.await(batch);
      return true;
    }
    return false;
  }

  private @Nullable Run now() {
    checkpoint.run();
    return steps.active(id).orElse(null);
  }

  private void runBatch(int number) {
    Optional<Batch> fetched = steps.fetch(unpaused(), number, checkpoint);
    if (fetched.isEmpty()) {
      return;
    }
    Batch batch = fetched.get();
    while (true) {
      Run run = unpaused();
      Stage stage = steps.next(run, batch);
      if (stage == Stage.PUBLISH) {
        steps.publish(run, number, batch);
        return;
      }
      batch = steps.process(run, stage, batch, checkpoint);
    }
  }

  private Run unpaused() {
    for (Run run = now(); run != null; run = now()) {
      if (run.status() != Run.Status.PAUSED) {
        return run;
      }
      Futures.pause(LOOK_EVERY);
    }
    throw Run.ended(id);
  }
}
