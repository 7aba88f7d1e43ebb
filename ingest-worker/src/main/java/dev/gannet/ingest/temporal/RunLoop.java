package dev.gannet.ingest.temporal;

import dev.gannet.core.ingestion.Run;
import io.temporal.common.Priority;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The workflow code of every run: list a page, keep a bounded number of batches under way,
 * conclude.
 *
 * <p>It is replayed, so it must stay deterministic, and a change to the order of its commands needs
 * {@link Workflow#getVersion}. Recorded histories hold it to that.
 */
public abstract class RunLoop implements RunWorkflow {

  /** So many batches lost in a row mean that the rest would be lost too. */
  private static final int MOST_LOST = 3;

  /** In case the signal that ends a pause is lost. */
  private static final Duration LOOK_EVERY = Duration.ofMinutes(1);

  private final List<RunActivities.Command> commands = new ArrayList<>();
  private RunState state = RunState.pending(Run.USUAL_PRIORITY);
  private boolean outdated;
  private int next;
  private int underWay;
  private int firstHalted = Integer.MAX_VALUE;
  private int lostInARow;
  private @Nullable Cause lastLoss;

  public Run.Status run(RunInput input) {
    next = input.nextBatch();
    state = RunState.pending(input.priority());
    try {
      state = steps(input, TaskQueue.DISCOVERY).discover(input.run());
      while (state.status().isActive()) {
        takeTurn(input);
      }
    } catch (TemporalFailure e) {
      boolean cancelled = CancellationScope.current().isCancelRequested();
      Workflow.newDetachedCancellationScope(() -> end(input, cancelled ? null : Cause.of(e))).run();
    }
    Workflow.newDetachedCancellationScope(() -> tidy(input)).run();
    if (state.status() == Run.Status.FAILED) {
      throw ApplicationFailure.newNonRetryableFailure(
          "The run failed; `gannet ingestions show " + input.run() + "` has the cause.", "FAILED");
    }
    return state.status();
  }

  private void takeTurn(RunInput input) {
    boolean historyIsLong = Workflow.getInfo().getHistoryLength() > input.routing().historyEvents();
    boolean mustDrain = historyIsLong || firstHalted != Integer.MAX_VALUE;
    if (lastLoss != null && lostInARow >= MOST_LOST) {
      end(input, lastLoss);
    } else if (outdated) {
      observe(input);
    } else if (mustDrain && underWay == 0) {
      next = Math.min(next, firstHalted);
      firstHalted = Integer.MAX_VALUE;
      outdated = true;
      if (historyIsLong) {
        Workflow.continueAsNew(
            new RunInput(input.run(), input.tenant(), input.routing(), state.priority(), next));
      }
    } else if (mustDrain) {
      awaitChange();
    } else if (state.status() == Run.Status.PAUSED) {
      Workflow.await(LOOK_EVERY, () -> outdated);
      outdated = true;
    } else if (next < state.batches() && underWay < state.window()) {
      launch(
          new BatchInput(input.run(), input.tenant(), input.routing(), next++, state.priority()));
    } else if (!state.listingEnded()) {
      state = steps(input, TaskQueue.DISCOVERY).discover(input.run());
    } else if (underWay > 0) {
      awaitChange();
    } else {
      state = conclude(input, state);
    }
  }

  private void awaitChange() {
    int before = underWay;
    Workflow.await(() -> outdated || underWay < before);
  }

  private void observe(RunInput input) {
    List<RunActivities.Command> taken = List.copyOf(commands);
    commands.clear();
    outdated = false;
    state = books(input).observe(input.run(), taken);
  }

  private void launch(BatchInput batch) {
    underWay++;
    var _ =
        start(batch)
            .handle(
                (outcome, _) -> {
                  underWay--;
                  // A batch whose workflow was ended from outside is started again.
                  if (outcome == null || outcome.halted()) {
                    firstHalted = Math.min(firstHalted, batch.batch());
                  } else if (outcome.loss() == null) {
                    lostInARow = 0;
                  } else {
                    lostInARow++;
                    lastLoss = outcome.loss();
                    outdated = true;
                  }
                  return true;
                });
  }

  Promise<BatchWorkflow.Outcome> start(BatchInput batch) {
    BatchWorkflow child =
        Workflow.newChildWorkflowStub(
            BatchWorkflow.class, child(":batch-" + batch.batch(), priority(batch.tenant())));
    return Async.function(child::run, batch);
  }

  RunState conclude(RunInput input, RunState last) {
    return steps(input, TaskQueue.IO).conclude(input.run());
  }

  /** No cause means that it was cancelled. */
  private void end(RunInput input, @Nullable Cause cause) {
    if (cause == null) {
      cancel();
    } else {
      books(input).fail(input.run(), cause);
    }
    observe(input);
  }

  private void tidy(RunInput input) {
    try {
      steps(input, TaskQueue.DISCOVERY).tidy(input.run());
    } catch (ActivityFailure e) {
      Workflow.getLogger(RunLoop.class).debug("The next clean-up will tidy this run", e);
    }
  }

  static ChildWorkflowOptions child(String suffix, Priority priority) {
    return ChildWorkflowOptions.newBuilder()
        .setWorkflowId(Workflow.getInfo().getWorkflowId() + suffix)
        .setPriority(priority)
        .build();
  }

  Priority priority(String tenant) {
    return Routing.priority(tenant, state.priority());
  }

  private RunActivities steps(RunInput input, TaskQueue queue) {
    return Workflow.newActivityStub(
        RunActivities.class, input.routing().step(queue, priority(input.tenant())));
  }

  private RunActivities books(RunInput input) {
    return Workflow.newActivityStub(
        RunActivities.class, input.routing().bookkeeping(priority(input.tenant())));
  }

  @Override
  public void wake() {
    outdated = true;
  }

  @Override
  public void pause() {
    command(RunActivities.Command.Verb.PAUSE, 0);
  }

  @Override
  public void resume() {
    command(RunActivities.Command.Verb.RESUME, 0);
  }

  @Override
  public void approve() {
    command(RunActivities.Command.Verb.APPROVE, 0);
  }

  @Override
  public void cancel() {
    command(RunActivities.Command.Verb.CANCEL, 0);
  }

  @Override
  public void prioritize(int priority) {
    command(RunActivities.Command.Verb.PRIORITIZE, priority);
  }

  private void command(RunActivities.Command.Verb verb, int priority) {
    commands.add(new RunActivities.Command(verb, priority));
    wake();
  }

  @Override
  public RunState progress() {
    return state;
  }
}
