package dev.gannet.storage.catalog;

import dev.gannet.core.error.GannetException;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * Shows other processes that this one is alive, by an advisory lock that ends with its connection.
 */
final class Presence implements AutoCloseable {
  private final Database database;
  private final long key = new SecureRandom().nextLong();
  private @Nullable Session session;

  Presence(Database database) {
    this.database = database;
  }

  /** The key of the lock, which is taken again if the catalog has restarted. */
  synchronized long key() {
    if (session != null) {
      try {
        session.query("select");
        return key;
      } catch (GannetException _) {
        close();
      }
    }
    Session opened = database.sessionForLock();
    try {
      opened.query("select pg_advisory_lock($1)", key);
    } catch (GannetException e) {
      opened.close();
      throw e;
    }
    session = opened;
    return key;
  }

  @Override
  public synchronized void close() {
    if (session != null) {
      session.releaseLocks();
      session = null;
    }
  }
}
