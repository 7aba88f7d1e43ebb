package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.Progress;
import dev.gannet.core.access.Role;
import dev.gannet.core.io.Disk;
import dev.gannet.servers.S3Server;
import io.vertx.pgclient.PgConnectOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Nodes that share a PostgreSQL and a real S3 server, and no folder. */
class BucketTest {
  @TempDir static Path folder;
  private static S3Server s3;
  private static TestCluster cluster;
  private static Node writer;

  private final Client admin = writer.vectorTenant(2);
  private final String reader = "reader-" + UUID.randomUUID();

  @BeforeAll
  static void start() throws IOException {
    s3 = new S3Server(folder.resolve("s3"));
    cluster = new TestCluster(folder.toRealPath().resolve("cluster"));
    writer = new Node(settings("writer"));
  }

  @AfterAll
  static void stop() {
    try (S3Server _ = s3;
        TestCluster _ = cluster;
        Node _ = writer) {
      // Each is closed, if it was started.
    }
  }

  private static Settings settings(String node) {
    PgConnectOptions to = cluster.address();
    Map<String, String> environment = new HashMap<>(s3.environment());
    environment.put("GANNET_EMBEDDING_MODEL", "none");
    environment.put("GANNET_RERANK_MODEL", "none");
    environment.put("GANNET_DRAIN_DELAY", "0");
    environment.put(
        "GANNET_DATABASE_URL",
        "postgresql://%s:%s@%s:%d/%s"
            .formatted(
                to.getUser(), to.getPassword(), to.getHost(), to.getPort(), to.getDatabase()));
    return new Settings(folder.resolve(node), null, environment);
  }

  private Client on(Node node) {
    return node.client(admin.tenant(), Role.ADMIN, "admin");
  }

  private static ObjectNode bird(String id) {
    return Client.record(id, id + " bird", new float[] {1, id.length()});
  }

  @Test
  void eachNodeServesWhatTheOtherWrote() throws Exception {
    try (Node node = new Node(settings(reader))) {
      admin.put(bird("tern"));
      on(node).put(bird("gannet"));
      assertThat(admin.find("bird")).containsExactlyInAnyOrder("tern", "gannet");
      admin.setAcl("tern", "user:alice");
      admin.compact();
      assertThat(on(node).find("bird")).containsExactly("gannet");
    }
    assertThat(folder.resolve(reader).resolve("objects")).doesNotExist();
  }

  @Test
  void aWipedOrDamagedCacheIsFilledAgain() throws Exception {
    admin.put(bird("tern"));
    Path cache = settings(reader).objectFolder();
    Path copy = cache.resolve(cluster.liveSegments(admin.tenant()).getFirst());
    assertThat(findAfterRestart()).containsExactly("tern");
    byte[] whole = Files.readAllBytes(copy);

    byte[] damaged = whole.clone();
    damaged[damaged.length / 2] ^= 1;
    Files.write(copy, damaged);
    assertThat(findAfterRestart()).containsExactly("tern");
    assertThat(copy).hasBinaryContent(whole);

    try (Node node = new Node(settings(reader))) {
      Disk.deleteTree(cache);
      assertThat(on(node).find("bird")).containsExactly("tern");
    }
  }

  private List<String> findAfterRestart() {
    try (Node node = new Node(settings(reader))) {
      return on(node).find("bird");
    }
  }

  @Test
  void anOutageIsRetryableAndLosesNothing() {
    admin.put(bird("tern"));
    try (Node cold = new Node(settings(reader))) {
      s3.process().kill();
      try {
        assertOutage(
            admin.call("POST", "/v1/documents", Map.of("documents", List.of(bird("gull")))));
        assertOutage(on(cold).call("POST", "/v1/search", "{'query':'bird','mode':'keyword'}"));
        assertThat(admin.find("bird")).containsExactly("tern");
        assertThat(settings("writer").objectFolder().resolve("drafts")).isEmptyDirectory();
        assertThat(examine())
            .anyMatch(line -> line.matches("object store FAIL .*is unreachable.*"))
            .anyMatch(line -> line.startsWith("database OK"));
      } finally {
        s3.process().start();
      }
      assertThat(admin.put(bird("gull"))).isEqualTo("created");
      assertThat(on(cold).find("bird")).containsExactlyInAnyOrder("tern", "gull");
    }
  }

  private static void assertOutage(Client.Answer answer) {
    assertThat(answer.status()).as("%s", answer.json()).isEqualTo(503);
    assertThat(answer.json().at("/error/message").asString())
        .contains("s3://gannet/objects", "is unreachable");
  }

  @Test
  void doctorFindsTheBucketAndCreatesNothing() {
    assertThat(examine())
        .noneMatch(line -> line.contains("FAIL") || line.contains("not compared"))
        .anyMatch(line -> line.contains("s3://gannet/objects, cached in"));
    assertThat(folder.resolve("doctor")).doesNotExist();
  }

  private static List<String> examine() {
    List<String> lines = new ArrayList<>();
    Doctor.examine(
        settings("doctor"),
        Progress.NONE,
        finding -> lines.add(finding.part() + " " + finding.health() + " " + finding.detail()));
    return lines;
  }
}
