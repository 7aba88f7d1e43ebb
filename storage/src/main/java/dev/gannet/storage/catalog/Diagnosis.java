package dev.gannet.storage.catalog;

import dev.gannet.core.error.GannetException;
import io.vertx.sqlclient.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Checks a catalog without changing it. */
public final class Diagnosis {
  private Diagnosis() {}

  /** Its server and schema in words. Throws what would stop a node from starting on it. */
  public static String of(Database database, Path objectFolder) {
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
    try {
      Path marker = objectFolder.resolve(Schema.MARKER);
      Schema.requireOwnStore(
          installation,
          Files.exists(marker) ? Optional.of(Files.readString(marker)) : Optional.empty(),
          objectFolder);
    } catch (IOException e) {
      throw GannetException.storage("use the object store " + objectFolder, e);
    }
    return server + ", schema " + schema;
  }
}
