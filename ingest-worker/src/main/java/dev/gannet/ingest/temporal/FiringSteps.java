package dev.gannet.ingest.temporal;

import dev.gannet.core.catalog.RunCatalog;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Connections;
import dev.gannet.core.ingestion.Launcher;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.schedule.Schedule;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityInfo;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Prepares, logs and counts the firings of schedules. */
final class FiringSteps implements ScheduledIngestion.Activities {
  private static final Logger LOG = LoggerFactory.getLogger(FiringSteps.class);

  private final Launcher launcher;
  private final Connections connections;
  private final Routing routing;

  FiringSteps(Launcher launcher, Connections connections, Routing routing) {
    this.launcher = launcher;
    this.connections = connections;
    this.routing = routing;
  }

  @Override
  public @Nullable RunInput prepareFiring(
      Schedule schedule, String run, String workflow, @Nullable Instant dueAt) {
    LOG.info("Scheduled run began: {}", ids(schedule.id()));
    ScheduleMetrics.began(schedule, dueAt);
    String tenant = schedule.source().tenant();
    try {
      connections.requireEnabled(tenant, schedule.source().connection());
      RunCatalog.Created created =
          launcher.record(
              run,
              tenant,
              schedule.source().request(),
              Run.USUAL_PRIORITY,
              workflow,
              "firing " + run);
      return created.outcome() == RunCatalog.Created.Outcome.LOCKED
          ? null
          : new RunInput(run, tenant, routing, Run.USUAL_PRIORITY, 0);
    } catch (GannetException e) {
      throw Cause.toFailure(e);
    }
  }

  @Override
  public void reportFiring(String schedule, ScheduledIngestion.Outcome outcome, String detail) {
    LOG.atLevel(outcome == ScheduledIngestion.Outcome.FAILED ? Level.WARN : Level.INFO)
        .log(
            "Scheduled run {}: {} {}",
            outcome.name().toLowerCase(Locale.ROOT),
            ids(schedule),
            detail);
    ScheduleMetrics.count(schedule, outcome);
  }

  private static String ids(String schedule) {
    ActivityInfo activity = Activity.getExecutionContext().getInfo();
    return "schedule_id=%s workflow_id=%s run_id=%s"
        .formatted(schedule, activity.getWorkflowId(), activity.getWorkflowRunId());
  }
}
