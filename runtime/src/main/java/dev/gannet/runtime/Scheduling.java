package dev.gannet.runtime;

import dev.gannet.core.catalog.ScheduleIds;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Connections;
import dev.gannet.core.schedule.ScheduleFile;
import dev.gannet.core.schedule.Scheduler;
import dev.gannet.core.schedule.Schedules;
import dev.gannet.ingest.source.ScheduleYaml;
import dev.gannet.ingest.temporal.ScheduleMetrics;
import dev.gannet.storage.catalog.Database;
import dev.gannet.storage.catalog.PgScheduleIds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires schedules to Temporal, their file and their metrics. */
final class Scheduling {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduling.class);
  private static final Path DEFAULT_FILE = Path.of("config", "schedules.yaml");
  private static final Duration RETRY_EVERY = Duration.ofSeconds(5);
  private static final int METRICS_SECONDS = 30;

  private final Settings settings;
  private final Connections connections;
  private final ScheduleIds ids;
  private final Schedules schedules;
  private final int metricsSeconds;

  Scheduling(
      Settings settings,
      Connections connections,
      Database database,
      Supplier<Scheduler> scheduler) {
    this.settings = settings;
    this.connections = connections;
    ids = new PgScheduleIds(database);
    schedules = new Schedules(scheduler, ids, connections);
    metricsSeconds =
        settings.number(Setting.SCHEDULE_METRICS_INTERVAL_SECONDS).orElse(METRICS_SECONDS);
  }

  Schedules schedules() {
    return schedules;
  }

  private Optional<ScheduleFile> readFile() {
    return IngestionSettings.file(settings, Setting.SCHEDULE_CONFIG_PATH, DEFAULT_FILE)
        .map(file -> ScheduleYaml.read(file, connections));
  }

  List<String> sync() {
    return schedules.sync(
        readFile()
            .orElseThrow(
                () ->
                    Settings.invalid(
                        "There is no "
                            + DEFAULT_FILE
                            + ". Copy config/schedules.example.yaml, or set"
                            + " GANNET_SCHEDULE_CONFIG_PATH.")));
  }

  /**
   * Throws for an invalid file. Searches must not wait for Temporal, so it is tried until it
   * answers.
   */
  void syncAtStart(Upkeep upkeep) {
    Optional<ScheduleFile> file = readFile();
    if (settings.given(Setting.TEMPORAL_ADDRESS).isEmpty()) {
      file.ifPresent(
          _ ->
              LOG.warn(
                  "The schedule file is not applied. {}", Ingesting.needsTemporal().getMessage()));
      return;
    }
    if (settings.given(Setting.TEMPORAL_PAYLOAD_KEYS).isPresent()) {
      upkeep.untilDone(RETRY_EVERY, Duration.ZERO, schedules::rewriteAll);
    }
    if (file.isEmpty()) {
      return;
    }
    schedules.reserve(file.get());
    Runnable apply =
        () -> schedules.sync(file.get()).forEach(line -> LOG.info("Schedule {}", line));
    try {
      apply.run();
    } catch (GannetException e) {
      LOG.warn("The schedule file will be applied later. {}", e.getMessage());
      upkeep.untilDone(RETRY_EVERY, RETRY_EVERY, apply);
    }
  }

  /**
   * The counters need only the catalog, so every worker keeps them even if it describes no
   * schedule.
   */
  void exportMetrics(Upkeep upkeep) {
    Duration period = Duration.ofSeconds(metricsSeconds == 0 ? METRICS_SECONDS : metricsSeconds);
    upkeep.every(period, Duration.ZERO, () -> ScheduleMetrics.expect(Set.copyOf(ids.list(null))));
    if (metricsSeconds > 0) {
      upkeep.every(period, Duration.ZERO, () -> ScheduleMetrics.observe(schedules.all()));
    }
  }
}
