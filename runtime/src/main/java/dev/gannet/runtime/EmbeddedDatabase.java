package dev.gannet.runtime;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.storage.postgres.PrivatePostgres;
import io.vertx.pgclient.PgConnectOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares a data folder's private PostgreSQL between processes.
 *
 * <p>The folder's owner starts it, and starts it again if it dies. Any other user takes over when
 * the owner exits, without a restart. The last to leave stops it.
 */
final class EmbeddedDatabase implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedDatabase.class);
  private static final Duration CHECK_EVERY = Duration.ofMillis(250);

  private final FolderLock lock;
  private final PrivatePostgres postgres;
  private final CompletableFuture<Boolean> ownership = new CompletableFuture<>();
  private final ScheduledExecutorService supervisor =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("gannet-postgres").factory());
  private boolean failing;

  private EmbeddedDatabase(FolderLock lock, PrivatePostgres postgres) {
    this.lock = lock;
    this.postgres = postgres;
  }

  /**
   * Empty if {@code onlyAsOwner} and another process owns the folder. Otherwise the server is
   * running.
   */
  static Optional<EmbeddedDatabase> open(DataFolder folder, Path cache, boolean onlyAsOwner) {
    try {
      EmbeddedDatabase database =
          new EmbeddedDatabase(
              new FolderLock(folder), new PrivatePostgres(folder.postgres(), cache));
      boolean started = false;
      try {
        started = database.start(onlyAsOwner);
        return started ? Optional.of(database) : Optional.empty();
      } finally {
        if (!started) {
          database.close();
        }
      }
    } catch (IOException e) {
      throw GannetException.storage("use the data folder " + folder.path(), e);
    }
  }

  private boolean start(boolean onlyAsOwner) throws IOException {
    if (!lock.tryOwn() && onlyAsOwner) {
      return false;
    }
    lock.join();
    while (!runIfOwner() && !postgres.isReady()) {
      Futures.pause(Duration.ofMillis(50));
    }
    var _ =
        supervisor.scheduleWithFixedDelay(
            this::supervise, CHECK_EVERY.toMillis(), CHECK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    return true;
  }

  private boolean runIfOwner() throws IOException {
    boolean owner = lock.tryOwn();
    if (owner) {
      postgres.ensureRunning();
      ownership.complete(true);
    }
    return owner;
  }

  private void supervise() {
    try {
      runIfOwner();
      failing = false;
    } catch (IOException | RuntimeException e) {
      if (!failing) {
        LOG.warn("{} Trying again until it works.", e.getMessage());
      }
      failing = true;
    }
  }

  PgConnectOptions address() {
    return postgres.address();
  }

  /** Completes when this process owns the folder, which it then does until it closes. */
  CompletableFuture<Boolean> ownership() {
    return ownership;
  }

  @Override
  public void close() {
    supervisor.close();
    try {
      lock.leave(postgres::stop);
    } catch (IOException e) {
      throw GannetException.storage("release the data folder", e);
    }
  }
}
