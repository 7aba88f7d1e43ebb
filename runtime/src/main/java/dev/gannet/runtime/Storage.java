package dev.gannet.runtime;

import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.error.GannetException;
import dev.gannet.storage.catalog.Database;
import dev.gannet.storage.catalog.Schema;
import dev.gannet.storage.objects.FolderObjectStore;
import dev.gannet.storage.objects.S3ObjectStore;
import dev.gannet.storage.objects.S3Settings;
import dev.gannet.storage.objects.TidyStore;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgConnectOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog and the object store, opened, migrated and checked to belong together. */
final class Storage implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Storage.class);

  /** How long a deleted segment may stay in a cache. Each round asks S3 about every copy. */
  private static final Duration TIDY_EVERY = Duration.ofMinutes(5);

  private final Database database;
  private final TidyStore objects;
  private final ScheduledExecutorService tidying =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("gannet-tidying").factory());

  private Storage(Database database, TidyStore objects) {
    this.database = database;
    this.objects = objects;
  }

  static Storage open(Settings settings, Vertx vertx, @Nullable EmbeddedDatabase embedded) {
    Supplier<PgConnectOptions> address =
        embedded != null
            ? embedded::address
            : () -> Database.parseUrl(settings.given(Setting.DATABASE_URL).orElseThrow());
    Storage storage = new Storage(new Database(vertx, address), objects(settings));
    try {
      Schema.migrate(storage.database, address);
      Schema.checkMarker(storage.database, storage.objects);
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
    var _ =
        storage.tidying.scheduleWithFixedDelay(
            storage::tidy, 0, TIDY_EVERY.toSeconds(), TimeUnit.SECONDS);
    return storage;
  }

  /** The configured store. Nothing is created or contacted until it is used. */
  static TidyStore objects(Settings settings) {
    Optional<S3Settings> s3 = settings.s3();
    if (s3.isPresent()) {
      return new S3ObjectStore(s3.get(), settings.objectFolder(), settings.segmentCacheBytes());
    }
    return new FolderObjectStore(settings.objectFolder());
  }

  ObjectStore objects() {
    return objects;
  }

  Database database() {
    return database;
  }

  private void tidy() {
    try {
      objects.tidy();
    } catch (IOException | RuntimeException e) {
      if (!tidying.isShutdown()) {
        LOG.warn(
            "Could not tidy the object store, and will try again: {}", GannetException.reason(e));
      }
    }
  }

  @Override
  public void close() {
    tidying.shutdownNow();
    objects.close();
    database.close();
  }
}
