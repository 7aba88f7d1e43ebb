package dev.gannet.storage.catalog;

import dev.gannet.core.telemetry.Gauge;
import io.vertx.sqlclient.Row;

/** The active runs of the whole installation, as gauges. */
public final class RunGauges {
  private static final Gauge ACTIVE =
      new Gauge("gannet_ingest_active_runs", "Runs that have not ended, on any node.", "status");
  private static final Gauge OLDEST =
      new Gauge(
          "gannet_ingest_oldest_run_age_seconds",
          "Time since the oldest of them was launched.",
          "status");

  private RunGauges() {}

  /** Blocks. */
  public static void sample(Database database) {
    // An active run is never tidied, and those that are not have an index.
    for (Row row :
        database.query(
            """
            select lower(wanted), count(id), coalesce(extract(epoch from now() - min(created_at)), 0)::float8
            from unnest(array['PENDING', 'RUNNING', 'PAUSED']) wanted
            left join runs on status = wanted and not tidied group by wanted
            """)) {
      ACTIVE.set(row.getDouble(1), row.getString(0));
      OLDEST.set(row.getDouble(2), row.getString(0));
    }
  }
}
