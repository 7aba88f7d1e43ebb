package dev.gannet.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.servers.Programs;
import dev.gannet.storage.objects.FolderObjectStore;
import dev.gannet.storage.objects.TidyStore;
import dev.gannet.storage.postgres.PrivatePostgres;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.Tuple;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Starts nodes on a real PostgreSQL that takes only TLS. Its certificate names {@code localhost},
 * and databases called {@code mutual...} demand one of the client.
 */
class ConnectingTest {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  @TempDir static Path folder;
  private static PrivatePostgres postgres;
  private static Vertx vertx;

  @BeforeAll
  static void start() throws Exception {
    certificate("ca", "-newkey rsa:2048");
    certificate("other-ca", "-newkey rsa:2048");
    String signed = " -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE";
    certificate("server", "-newkey rsa:2048 -addext subjectAltName=DNS:localhost" + signed);
    certificate("gannet", "-newkey rsa:2048" + signed);
    // The older form, which some hosted services hand out, and which the JDBC driver cannot read.
    openssl("rsa -traditional -in gannet.key -out old.key");
    Path home = folder.toRealPath().resolve("postgres");
    postgres = new PrivatePostgres(home, folder.resolve("programs"));
    postgres.ensureRunning();
    postgres.stop();
    Path data = home.resolve("data");
    for (String name : List.of("ca.crt", "server.crt", "server.key")) {
      Path copy = Files.copy(folder.resolve(name), data.resolve(name));
      Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
      Files.setOwner(copy, Files.getOwner(data));
    }
    Files.writeString(data.resolve("postgresql.auto.conf"), "ssl = on\nssl_ca_file = 'ca.crt'\n");
    Files.writeString(
        data.resolve("pg_hba.conf"),
        """
        hostssl "/^mutual" all all scram-sha-256 clientcert=verify-full
        hostssl all all all scram-sha-256
        """);
    postgres.ensureRunning();
    vertx = Vertx.vertx();
  }

  private static void certificate(String name, String options) throws Exception {
    openssl(
        "req -x509 -nodes -subj /CN=%1$s -keyout %1$s.key -out %1$s.crt %2$s"
            .formatted(name, options));
  }

  private static void openssl(String arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(arguments.split(" ", -1)));
    command.addFirst(Programs.require("openssl", "OpenSSL 3").toString());
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  @AfterAll
  static void stop() {
    if (postgres != null) {
      postgres.stop();
    }
    if (vertx != null) {
      vertx.close().await();
    }
  }

  /** In {@code parameters}, {@code @} stands for the folder of the certificates. */
  private static Supplier<PgConnectOptions> address(
      String host, String database, String parameters) {
    PgConnectOptions to = postgres.address();
    String url =
        "postgresql://%s:%s@%s:%d/%s?%s"
            .formatted(
                to.getUser(),
                to.getPassword(),
                host,
                to.getPort(),
                database,
                parameters.replace("@", folder + "/"));
    return () -> Database.parseUrl(url);
  }

  private static String emptyDatabase(String kind) {
    String name = kind + DATABASES.incrementAndGet();
    try (Database admin = new Database(vertx, address("127.0.0.1", "postgres", ""))) {
      admin.query("create database " + name);
    }
    return name;
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, open, ''",
    "127.0.0.1, open, sslmode=require",
    "127.0.0.1, open, sslmode=verify-ca&sslrootcert=@ca.crt",
    "localhost, open, sslmode=verify-full&sslrootcert=@ca.crt&search_path=public",
    "localhost, mutual, sslrootcert=@ca.crt&sslcert=@gannet.crt&sslkey=@gannet.key",
    "localhost, mutual, sslcert=@gannet.crt&sslkey=@old.key"
  })
  void thePoolAndTheMigrationsConnect(String host, String kind, String parameters) {
    Supplier<PgConnectOptions> address = address(host, emptyDatabase(kind), parameters);
    try (Database database = new Database(vertx, address)) {
      Schema.migrate(database, address);
      assertThat(Schema.knownVersion(database)).isEqualTo(Schema.VERSION);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, sslmode=verify-full&sslrootcert=@ca.crt, 127.0.0.1",
    "localhost, sslmode=verify-full&sslrootcert=@other-ca.crt, certification path",
    "localhost, sslmode=require&sslrootcert=@other-ca.crt, certification path",
    "localhost, sslmode=verify-full, certification path"
  })
  void bothRefuseTheWrongNameOrAuthority(String host, String parameters, String reason) {
    String name = emptyDatabase("open");
    Supplier<PgConnectOptions> wrong = address(host, name, parameters);
    try (Database refusing = new Database(vertx, wrong);
        Database trusting = new Database(vertx, address(host, name, ""))) {
      assertThatThrownBy(() -> Schema.knownVersion(refusing))
          .hasMessageContainingAll("TLS handshake", "the host must be a name", "sslrootcert");
      assertThatThrownBy(() -> Schema.migrate(trusting, wrong))
          .hasMessageContaining(reason)
          .hasMessageNotContaining(wrong.get().getPassword());
      assertThat(Schema.knownVersion(trusting)).isZero();
    }
  }

  @Test
  void aMissingClientCertificateIsNamed() {
    try (Database database =
        new Database(vertx, address("localhost", "mutual", "sslmode=require"))) {
      assertThat(database.queryAtOnce("select 1", Tuple.tuple()))
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .withMessageContaining("client certificate");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sslmode=on, needs an sslmode of",
    "sslmode=prefer&sslrootcert=@ca.crt, must be require",
    "sslmode=verify-ca, needs a file as sslrootcert",
    "sslrootcert=@absent, absent does not exist",
    "sslcert=@gannet.crt, both sslcert and sslkey",
    "sslcert=@gannet.crt&sslkey=@gannet.crt, unencrypted PEM file as sslkey"
  })
  void aUrlThatWouldBeLessSafeThanItLooksIsRefused(String parameters, String problem) {
    assertThatThrownBy(address("localhost", "postgres", parameters)::get)
        .hasMessageContaining(problem)
        .hasMessageNotContaining(postgres.address().getPassword());
  }

  @Test
  void nodesThatStartAtOnceOnAnEmptyCatalogAllComeUp() throws Exception {
    Supplier<PgConnectOptions> address = address("127.0.0.1", emptyDatabase("open"), "");
    Callable<String> start =
        () -> {
          try (Database database = new Database(vertx, address);
              TidyStore objects = new FolderObjectStore(folder.resolve("objects"))) {
            Schema.migrate(database, address);
            Schema.checkMarker(database, objects);
            return Diagnosis.of(database, objects);
          }
        };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (var node : threads.invokeAll(Collections.nCopies(4, start))) {
        assertThat(node.get()).endsWith("schema " + Schema.VERSION);
      }
    }
  }
}
