package dev.gannet.storage.catalog;

import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.error.GannetException;
import io.vertx.sqlclient.Row;
import java.io.IOException;
import java.util.Optional;

/** Checks a catalog without changing it. */
public final class Diagnosis {
  private Diagnosis() {}

  /** Its server and schema in words. Throws what would stop a node from starting on it. */
  public static String of(Database database, ObjectStore objects) {
    String server =
        "PostgreSQL "
            + database
                .query("select current_setting('server_version')")
                .iterator()
                .next()
                .getString(0);
    int schema = Schema.knownVersion(database);
    if (schema == 0) {
      return server + ", no tables yet";
    }
    Row installation =
        database.query("select id::text, marked from installation").iterator().next();
    Optional<String> marker;
    try {
      marker = Schema.readMarker(objects);
    } catch (IOException | GannetException _) {
      // That is the store's fault, which its own check reports.
      return server + ", schema " + schema + ", not compared with the object store";
    }
    Schema.requireOwnStore(installation, marker, objects);
    return server + ", schema " + schema;
  }
}
