package dev.gannet.storage.catalog;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.catalog.StandbyCatalog;
import dev.gannet.core.document.Content;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.ingestion.Item;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.core.tenant.TenantHead;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Standby indexes in PostgreSQL.
 *
 * <p>From {@code standby_until} on, every write reaches both indexes, so only earlier content can
 * be lacking. Deletions and ACL changes are in the one change log, which overrides the segments of
 * both. Writes stop reaching the standby when its run ends, so that a broken model blocks none.
 */
public final class PgStandbyCatalog implements StandbyCatalog {

  private final Database database;

  public PgStandbyCatalog(Database database) {
    this.database = database;
  }

  private static String lacked(String versionColumn) {
    return versionColumn + " <= (select standby_until from tenants where id = $1)";
  }

  /**
   * Lets go of each standby whose run has ended. It is its own transaction, for the order of locks.
   */
  static void stopFollowing(Database database) {
    database.query(
        """
        update tenants t set standby_until = null, active_version = active_version + 1
        where standby_until is not null
          and not exists (select from runs where id = t.standby_run and active)
        """);
  }

  @Override
  public Optional<Standby> find(String tenant) {
    return database
        .query(
            "select standby_run, standby_was_active, "
                + TenantRows.generationColumns("g")
                + " from tenants t join generations g on g.id = t.standby where t.id = $1",
            tenant)
        .stream()
        .findFirst()
        .map(
            row ->
                new Standby(
                    requireNonNull(TenantRows.generation(row, 2)),
                    row.getString(0),
                    row.getBoolean(1)));
  }

  @Override
  public void start(
      Run run, Recipe recipe, @Nullable String modelSource, @Nullable String activeModelSource) {
    change(
        run,
        (session, head) -> {
          TenantRows.dropStandby(session, run.tenant());
          session.query(
              "update generations set model_source = $2 where id = $1",
              requireNonNull(head.generation()).id(),
              activeModelSource);
          session.query(
              "update tenants set standby = $2, standby_run = $3, standby_until = active_version"
                  + " where id = $1",
              run.tenant(),
              TenantRows.addGeneration(session, recipe, modelSource),
              run.id());
          TenantRows.advanceVersion(session, run.tenant());
        });
  }

  @Override
  public void revive(Run run) {
    change(
        run,
        (session, _) -> {
          if (session
                  .query(
                      "update tenants set standby_run = $2, standby_until = active_version where id"
                          + " = $1 and standby is not null",
                      run.tenant(),
                      run.id())
                  .rowCount()
              == 0) {
            throw StandbyCatalog.lost();
          }
          TenantRows.advanceVersion(session, run.tenant());
        });
  }

  @Override
  public List<Item> earlier(String tenant, String after, int limit) {
    return database
        .query(
            "select id, octet_length(content) from contents where tenant = $1 and id > $2 and "
                + lacked("version")
                + " order by id limit $3",
            tenant,
            after,
            limit)
        .stream()
        .map(row -> new Item(row.getString(0), "", row.getLong(1), null))
        .toList();
  }

  @Override
  public Map<String, Content> contents(String tenant, Collection<String> ids) {
    return database
        .query(
            "select id, content from contents where tenant = $1 and id = any($2) and "
                + lacked("version"),
            tenant,
            RunRows.texts(ids))
        .stream()
        .collect(
            Collectors.toMap(
                row -> row.getString(0), row -> Content.fromBytes(row.getBuffer(1).getBytes())));
  }

  @Override
  public Lacking stillLacking(String tenant, Collection<String> ids) {
    return database.snapshot(
        session ->
            new Lacking(
                TenantRows.read(session, tenant).version(),
                session
                    .query(
                        "select id, attributes from documents where tenant = $1 and id = any($2)"
                            + " and attributes is not null and "
                            + lacked("content_version"),
                        tenant,
                        RunRows.texts(ids))
                    .stream()
                    .collect(
                        Collectors.toMap(
                            row -> row.getString(0),
                            row -> requireNonNull(AttributesColumn.read(row))))));
  }

  @Override
  public boolean fill(Run run, int batch, Manifest.@Nullable Entry segment, IngestReport report) {
    return database.transaction(
        session -> {
          lock(session, run);
          requireOwnStandby(session, run);
          boolean first = RunRows.completeBatch(session, run.id(), batch, report);
          if (first && segment != null) {
            if (!PgSegmentCatalog.goLive(session, segment)) {
              throw new GannetException(
                  ErrorCode.STORAGE_FAILED, "A segment expired before it was published.");
            }
            session.query("update tenants set layout = layout + 1 where id = $1", run.tenant());
          }
          return first;
        });
  }

  @Override
  public void switchOver(Run run, boolean keepOld) {
    change(
        run,
        (session, head) -> {
          requireOwnStandby(session, run);
          if (session
                  .query(
                      """
                      update runs set status = 'SUCCESS', finished_at = now()
                      where id = $1 and status = 'RUNNING' and listing = 'COMPLETE'
                        and batches = (select count(*) from run_batches where run = $1)
                      """,
                      run.id())
                  .rowCount()
              == 0) {
            return;
          }
          Recipe next = requireNonNull(head.standby()).recipe();
          session.query(
              """
              update tenants set generation = standby, standby = generation,
                standby_was_active = true, standby_until = null, language = $2,
                accepts_vectors = accepts_vectors and $3
              where id = $1
              """,
              run.tenant(),
              next.language().code(),
              next.hasModelOf(requireNonNull(head.generation()).recipe()));
          if (!keepOld) {
            TenantRows.dropStandby(session, run.tenant());
          }
          TenantRows.advanceVersion(session, run.tenant());
        });
  }

  @Override
  public void drop(String tenant, String run) {
    var _ =
        database.transaction(
            session -> {
              boolean own =
                  session
                          .query(
                              "select from tenants where id = $1 and standby_run = $2 for update",
                              tenant,
                              run)
                          .rowCount()
                      == 1;
              if (own) {
                TenantRows.dropStandby(session, tenant);
                TenantRows.advanceVersion(session, tenant);
              }
              return own;
            });
  }

  @Override
  public void dropOlderThan(Duration age) {
    stopFollowing(database);
    database
        .query(
            """
            select t.id, t.standby_run from tenants t left join runs r on r.id = t.standby_run
            where t.standby is not null and (r.id is null
              or r.finished_at < now() - make_interval(secs => $1))
            """,
            (double) age.toSeconds())
        .forEach(row -> drop(row.getString(0), row.getString(1)));
  }

  private void change(Run run, BiConsumer<Session, TenantHead> work) {
    var _ =
        database.transaction(
            session -> {
              work.accept(session, lock(session, run));
              return true;
            });
  }

  private static TenantHead lock(Session session, Run run) {
    TenantHead head = TenantRows.lock(session, run.tenant());
    RunRows.requireActive(session, run.id());
    return head;
  }

  private static void requireOwnStandby(Session session, Run run) {
    if (session
            .query(
                "select from tenants where id = $1 and standby_run = $2 and standby_until is not"
                    + " null",
                run.tenant(),
                run.id())
            .rowCount()
        == 0) {
      throw StandbyCatalog.lost();
    }
  }
}
