package dev.gannet.ingest.temporal;

import dev.gannet.core.catalog.RunCatalog;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Ingestions;
import dev.gannet.core.ingestion.Launcher;
import dev.gannet.core.ingestion.Run;
import dev.gannet.ingest.step.Steps;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** Offers the steps of a whole run as activities. */
final class RunSteps implements RunActivities {
  private static final Logger LOG = LoggerFactory.getLogger(RunSteps.class);

  private final Steps steps;
  private final RunCatalog runs;
  private final Ingestions ingestions;
  private final Launcher launcher;

  RunSteps(Steps steps, RunCatalog runs, Ingestions ingestions, Launcher launcher) {
    this.steps = steps;
    this.runs = runs;
    this.ingestions = ingestions;
    this.launcher = launcher;
  }

  @Override
  public RunState observe(String run, List<Command> commands) {
    commands.forEach(command -> steps.active(run).ifPresent(active -> obey(active, command)));
    return state(run);
  }

  private void obey(Run run, Command command) {
    try {
      var _ =
          switch (command.verb()) {
            case PAUSE -> ingestions.pause(run.tenant(), run.id());
            case RESUME -> ingestions.resume(run.tenant(), run.id());
            case APPROVE -> ingestions.approve(run.tenant(), run.id());
            case CANCEL -> ingestions.cancel(run.tenant(), run.id());
            case PRIORITIZE -> ingestions.prioritize(run.tenant(), run.id(), command.priority());
          };
    } catch (GannetException e) {
      if (!e.code().blamesInput()) {
        throw e;
      }
      LOG.warn("A signal to ingestion {} was refused: {}", run.id(), e.getMessage());
    }
  }

  @Override
  public RunState discover(String run) {
    return unlessHalted(run, steps::discover);
  }

  @Override
  public RunState conclude(String run) {
    return unlessHalted(run, steps::conclude);
  }

  private RunState unlessHalted(String id, BiConsumer<Run, Runnable> step) {
    return Heartbeats.during(
        checkpoint -> {
          steps.unlessHalted(
              id,
              run -> {
                step.accept(run, checkpoint);
                return true;
              });
          return state(id);
        });
  }

  private RunState state(String id) {
    return runs.find(id).map(run -> RunState.of(run, steps.policy())).orElse(RunState.DELETED);
  }

  @Override
  public void fail(String run, Cause cause) {
    LOG.warn("Ingestion {} failed: {}", run, cause.message());
    steps.fail(run, cause.toError());
  }

  @Override
  public void deadLetter(String id, int batch, @Nullable Cause cause) {
    if (cause != null) {
      steps.active(id).ifPresent(run -> steps.giveUp(run, batch, cause.toError()));
    }
    LOG.warn(
        "Dead letter: {} of batch {} of ingestion {} failed. `gannet ingestions show` has the"
            + " causes.",
        cause == null ? "some documents" : "all documents",
        batch,
        id);
  }

  @Override
  public void tidy(String run) {
    Heartbeats.during(
        _ -> {
          steps.cleanUp().after(run, true);
          return true;
        });
  }

  @Override
  public void cleanUp() {
    Heartbeats.during(
        _ -> {
          steps.cleanUp().run(launcher::checked);
          return true;
        });
  }
}
