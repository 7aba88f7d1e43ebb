package dev.gannet.cli;

import dev.gannet.core.error.GannetException;
import dev.gannet.runtime.Settings;
import dev.gannet.servers.ServerProcess;
import dev.gannet.storage.postgres.PrivatePostgres;
import io.vertx.pgclient.PgConnectOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A real PostgreSQL that keeps its address through a crash. */
final class CrashablePostgres implements AutoCloseable {
  private final Path folder;
  private final PrivatePostgres server;

  CrashablePostgres(Path folder) {
    this.folder = folder;
    server =
        new PrivatePostgres(
            folder,
            new Settings(folder, null, System.getenv()).cacheFolder(),
            ServerProcess.freePort());
    server.ensureRunning();
  }

  String url() {
    PgConnectOptions to = server.address();
    return "postgresql://%s:%s@%s:%d/%s"
        .formatted(to.getUser(), to.getPassword(), to.getHost(), to.getPort(), to.getDatabase());
  }

  /**
   * Runs {@code cause}, and kills every process of the server once a write to the table is open.
   */
  void crashDuringWriteTo(String table, Runnable cause) throws Exception {
    PgConnectOptions to = server.address();
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:postgresql://%s:%d/%s"
                    .formatted(to.getHost(), to.getPort(), to.getDatabase()),
                to.getUser(),
                to.getPassword());
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("lock table " + table + " in share mode");
      cause.run();
      Eventually.await("a write waits for " + table, () -> isAwaited(statement, table));
      ProcessHandle parent = Shell.postgresIn(folder).orElseThrow();
      List<ProcessHandle> children = parent.descendants().toList();
      parent.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      Eventually.await("PostgreSQL is gone", () -> !server.isReady());
    }
  }

  private static boolean isAwaited(Statement statement, String table) throws SQLException {
    try (ResultSet waiting =
        statement.executeQuery(
            "select from pg_locks where not granted and relation = '" + table + "'::regclass")) {
      return waiting.next();
    }
  }

  /** It refuses to start until the last of the killed processes has let go of its memory. */
  void recover() throws Exception {
    Eventually.await(
        "PostgreSQL has recovered",
        () -> {
          try {
            server.ensureRunning();
            return true;
          } catch (GannetException _) {
            return false;
          }
        });
  }

  @Override
  public void close() {
    server.stop();
  }
}
