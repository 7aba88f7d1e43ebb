package dev.gannet.storage.catalog;

import dev.gannet.core.model.Embedder;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.Language;
import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.core.tenant.TenantHead;
import io.vertx.sqlclient.Row;
import org.jspecify.annotations.Nullable;

/** Reads and locks rows of {@code tenants}. */
final class TenantRows {
  static final String SELECT =
      """
      select t.id, t.deleted, t.active_version, t.layout, t.cleared_at, t.accepts_vectors, t.generation,
        g.model_name, g.model_digest, g.dimensions, g.metric, g.chunker, g.analyzer, g.language
      from tenants t left join generations g on g.id = t.generation
      """;

  private TenantRows() {}

  static TenantHead read(Session session, String tenant) {
    return session.query(SELECT + "where t.id = $1", tenant).stream()
        .findFirst()
        .map(TenantRows::head)
        .orElse(TenantHead.absent(tenant));
  }

  /** Locks the tenant until the transaction ends, creating it if need be. */
  static TenantHead lock(Session session, String tenant) {
    // The condition spares a new row version; a conflicting row is locked whether or not it holds.
    session.query(
        "insert into tenants (id) values ($1) on conflict (id) do update set deleted = false where"
            + " tenants.deleted",
        tenant);
    return read(session, tenant);
  }

  static long advanceVersion(Session session, String tenant) {
    return session
        .one(
            "update tenants set active_version = active_version + 1 where id = $1 returning"
                + " active_version",
            tenant)
        .getLong(0);
  }

  static TenantHead head(Row row) {
    return new TenantHead(
        row.getString(0),
        !row.getBoolean(1),
        row.getLong(2),
        row.getLong(3),
        row.getLong(4),
        generation(row),
        row.getBoolean(5));
  }

  private static @Nullable Generation generation(Row row) {
    Long id = row.getLong(6);
    if (id == null) {
      return null;
    }
    int dimensions = row.getInteger(9);
    Embedder.Identity model =
        row.getString(7) == null
            ? null
            : new Embedder.Identity(row.getString(7), row.getString(8), dimensions);
    return new Generation(
        id,
        new Recipe(
            model,
            dimensions,
            Metric.valueOf(row.getString(10)),
            row.getInteger(11),
            row.getInteger(12),
            new Language(row.getString(13))));
  }
}
