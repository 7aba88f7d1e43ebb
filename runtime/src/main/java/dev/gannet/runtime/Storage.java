package dev.gannet.runtime;

import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.storage.catalog.Database;
import dev.gannet.storage.catalog.Schema;
import dev.gannet.storage.objects.FolderObjectStore;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgConnectOptions;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The catalog and the object store, opened, migrated and checked to belong together. */
record Storage(Database database, ObjectStore objects) implements AutoCloseable {
  static Storage open(Settings settings, Vertx vertx, @Nullable EmbeddedDatabase embedded) {
    Supplier<PgConnectOptions> address =
        embedded != null
            ? embedded::address
            : () -> Database.parseUrl(settings.given(Setting.DATABASE_URL).orElseThrow());
    Database database = new Database(vertx, address);
    try {
      Schema.migrate(database, address);
      ObjectStore objects = objects(settings);
      Schema.checkMarker(database, objects);
      return new Storage(database, objects);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** The configured store. Nothing is created or contacted until it is used. */
  static ObjectStore objects(Settings settings) {
    return new FolderObjectStore(settings.objectFolder());
  }

  @Override
  public void close() {
    database.close();
  }
}
