package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Role;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTokensTest {
  private static final Map<String, String> NO_MODEL = Map.of("GANNET_EMBEDDING_MODEL", "none");

  private static String issue(Settings settings) {
    return Tokens.issue(
        settings, List.of("t"), Role.READER, "ann", List.of(), false, Duration.ofHours(1));
  }

  private static int status(Node node, String token) {
    return new Client(node, "t", token).get("/v1/documents").status();
  }

  @Test
  void nodesShareTheFirstOnesKeyUntilItIsReplaced(@TempDir Path temporary) throws Exception {
    Path folder = temporary.toRealPath();
    Settings alone = new Settings(folder.resolve("first"), null, Map.of());
    String earlier = issue(alone);
    assertThat(new DataFolder(alone.dataFolder()).postgres()).doesNotExist();

    try (TestCluster cluster = new TestCluster(Files.createDirectory(folder.resolve("cluster")))) {
      Settings elsewhere = cluster.settings(folder.resolve("elsewhere"), Map.of());
      try (Node first = new Node(cluster.settings(alone.dataFolder(), NO_MODEL));
          Node second = new Node(cluster.settings(folder.resolve("second"), NO_MODEL))) {
        for (String token : List.of(earlier, issue(elsewhere))) {
          assertThat(List.of(status(first, token), status(second, token))).containsOnly(200);
        }
        String foreign = issue(new Settings(folder.resolve("second"), null, Map.of()));
        assertThat(status(second, foreign)).isEqualTo(401);
      }

      // The statement of docs/security.md.
      cluster.sql(
          "update secrets set value = gen_random_uuid()::text || gen_random_uuid()::text"
              + " where name = ? returning name",
          "token_key");
      try (Node restarted = new Node(cluster.settings(alone.dataFolder(), NO_MODEL))) {
        assertThat(status(restarted, earlier)).isEqualTo(401);
        assertThat(status(restarted, issue(elsewhere))).isEqualTo(200);
      }
    }
  }
}
