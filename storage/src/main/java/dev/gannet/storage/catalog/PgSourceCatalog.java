package dev.gannet.storage.catalog;

import dev.gannet.core.Progress;
import dev.gannet.core.access.Acl;
import dev.gannet.core.catalog.SourceCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.BinaryInput;
import dev.gannet.core.io.BinaryOutput;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sources in PostgreSQL. A sync's lock is an advisory lock, which ends with its connection. */
public final class PgSourceCatalog implements SourceCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(PgSourceCatalog.class);

  private final Database database;

  public PgSourceCatalog(Database database) {
    this.database = database;
  }

  @Override
  public List<Source> sources(String tenant) {
    return database
        .query(
            "select name, location, acl, size_when_held from sources where tenant = $1 order by"
                + " name",
            tenant)
        .stream()
        .map(
            row ->
                new Source(
                    row.getString(0),
                    row.getString(1),
                    Acl.readFrom(new BinaryInput(row.getBuffer(2).getBytes())),
                    row.getInteger(3)))
        .toList();
  }

  @Override
  public void save(String tenant, Source source) {
    BinaryOutput acl = new BinaryOutput();
    source.acl().writeTo(acl);
    database.transaction(
        session -> {
          TenantRows.lock(session, tenant);
          return session.query(
              """
              insert into sources values ($1, $2, $3, $4, $5) on conflict (tenant, name)
              do update set location = excluded.location, acl = excluded.acl, size_when_held = excluded.size_when_held
              """,
              tenant,
              source.name(),
              source.location(),
              Buffer.buffer(acl.toBytes()),
              source.sizeWhenHeld());
        });
  }

  @Override
  public SyncLock lock(String tenant, String name, Progress progress) {
    String key = tenant + "/" + name;
    Session session = database.sessionForLock();
    try {
      while (!session
          .one("select pg_try_advisory_lock(hashtextextended($1, 0))", key)
          .getBoolean(0)) {
        progress.update("Waiting for another sync of " + name, 0, 1);
        Futures.pause(Duration.ofMillis(200));
      }
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    return () -> {
      try (session) {
        session.query("select pg_advisory_unlock_all()");
      } catch (GannetException e) {
        LOG.debug("The lock ended with its connection", e);
      }
    };
  }
}
