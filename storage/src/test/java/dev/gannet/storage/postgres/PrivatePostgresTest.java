package dev.gannet.storage.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.concurrent.Futures;
import io.vertx.pgclient.PgConnectOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivatePostgresTest {
  @TempDir static Path programs;
  private Path folder;
  private PrivatePostgres postgres;

  @BeforeEach
  void start(@TempDir Path parent) throws IOException {
    folder = parent.toRealPath().resolve("it's \"a\" $folder");
    postgres = new PrivatePostgres(folder, programs);
    postgres.ensureRunning();
  }

  @AfterEach
  void stop() {
    postgres.stop();
  }

  private String run(String sql, String password) throws SQLException {
    PgConnectOptions to = postgres.address();
    try (var connection =
            DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + to.getPort() + "/postgres",
                to.getUser(),
                password == null ? to.getPassword() : password);
        var statement = connection.createStatement()) {
      return statement.execute(sql) && statement.getResultSet().next()
          ? statement.getResultSet().getString(1)
          : "";
    }
  }

  @Test
  void isDurableAndAdmitsOnlyThePasswordsHolder() throws Exception {
    for (String setting :
        List.of("fsync", "synchronous_commit", "full_page_writes", "data_checksums")) {
      assertThat(run("show " + setting, null)).as(setting).isEqualTo("on");
    }
    assertThat(run("show listen_addresses", null)).isEqualTo("127.0.0.1");
    assertThatThrownBy(() -> run("select 1", "guess"))
        .hasMessageContaining("password authentication failed");
    assertThat(Files.getPosixFilePermissions(folder.resolve("password")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void keepsItsCommitsWhenKilled() throws Exception {
    run("create table kept as select 'committed' as value", null);
    ProcessHandle server =
        ProcessHandle.of(
                Long.parseLong(
                    Files.readAllLines(folder.resolve("data/postmaster.pid")).getFirst()))
            .orElseThrow();
    server.destroyForcibly();
    while (postgres.isReady()) {
      Futures.pause(Duration.ofMillis(10));
    }
    postgres.ensureRunning();
    assertThat(run("select value from kept", null)).isEqualTo("committed");
  }
}
