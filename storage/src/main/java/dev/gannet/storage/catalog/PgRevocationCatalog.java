package dev.gannet.storage.catalog;

import dev.gannet.core.access.Revocation;
import dev.gannet.core.access.RevocationCatalog;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Revocations as a log that nodes follow. */
public final class PgRevocationCatalog implements RevocationCatalog {
  private final Database database;

  public PgRevocationCatalog(Database database) {
    this.database = database;
  }

  @Override
  public void add(Revocation revocation) {
    Instant expiresAt = revocation.expiresAt();
    database.transaction(
        session -> {
          // Serials must commit in order, or a node would read past one. Readers are not held up.
          session.query("lock table revocations in exclusive mode");
          // A day late, for nodes whose clocks are behind.
          session.query("delete from revocations where expires_at < now() - interval '1 day'");
          return session.query(
              """
              insert into revocations (tenant, kind, name, revoked_at, expires_at)
              values ($1, $2, $3, $4, $5)
              on conflict (tenant, kind, name) do update
              set serial = default, revoked_at = greatest(revocations.revoked_at, excluded.revoked_at)
              """,
              revocation.tenant(),
              revocation.kind().name(),
              revocation.name(),
              revocation.at().atOffset(ZoneOffset.UTC),
              expiresAt == null ? null : expiresAt.atOffset(ZoneOffset.UTC));
        });
  }

  @Override
  public CompletableFuture<List<Entry>> after(long serial, int limit) {
    return database
        .queryAtOnce(
            "select * from revocations where serial > $1 order by serial limit $2",
            Tuple.of(serial, limit))
        .thenApply(rows -> rows.stream().map(PgRevocationCatalog::entry).toList());
  }

  private static Entry entry(Row row) {
    OffsetDateTime expiresAt = row.getOffsetDateTime("expires_at");
    return new Entry(
        row.getLong("serial"),
        new Revocation(
            row.getString("tenant"),
            Revocation.Kind.valueOf(row.getString("kind")),
            row.getString("name"),
            row.getOffsetDateTime("revoked_at").toInstant(),
            expiresAt == null ? null : expiresAt.toInstant()));
  }
}
