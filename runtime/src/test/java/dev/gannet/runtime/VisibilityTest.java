package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Invariant 3: acknowledged means durable and visible, on every node. */
class VisibilityTest {
  private static final float[] V = {1, 0};

  @Test
  void anotherNodeSeesEachChangeOnItsNextSearch() {
    Client writer = TestCluster.shared().node().vectorTenant(2);
    try (Node other = TestCluster.shared().start(Map.of())) {
      Client reader = writer.on(other);
      for (int round = 0; round < 20; round++) {
        writer.put(record("a", "word" + round, V, "everyone"));
        assertThat(reader.find("word" + round)).containsExactly("a");
        writer.setAcl("a", "group:g");
        assertThat(reader.find("word" + round)).isEmpty();
        writer.call("PUT", "/v1/groups/g", "{'members':['user:admin']}").ok();
        assertThat(reader.find("word" + round)).containsExactly("a");
        writer.call("PUT", "/v1/groups/g", "{'members':[]}").ok();
        assertThat(reader.find("word" + round)).isEmpty();
      }
    }
  }

  @Test
  void concurrentWritersEachSeeTheirOwnWriteAtOnce() {
    Client admin = TestCluster.shared().node().vectorTenant(2);
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      IntStream.range(0, 8)
          .mapToObj(
              writer ->
                  CompletableFuture.runAsync(
                      () -> {
                        for (int round = 0; round < 15; round++) {
                          String word = "w" + writer + "r" + round;
                          admin.put(
                              List.of(
                                  record("own" + writer, word, V),
                                  record("contended", "by " + writer, V)));
                          assertThat(admin.find(word)).containsExactly("own" + writer);
                        }
                      },
                      threads))
          .toList()
          .forEach(CompletableFuture::join);
    }
    assertThat(admin.ids("{'vector':[1,0],'k':100}")).hasSize(9);
  }

  @Test
  void withoutTheCatalogOnlyANodeAllowedToBeStaleAnswers(@TempDir Path folder) throws IOException {
    try (TestCluster cluster =
            new TestCluster(Files.createDirectory(folder.toRealPath().resolve("cluster")));
        Node strict = cluster.start(Map.of("GANNET_EMBEDDING_MODEL", "none"));
        Node lenient = cluster.start(Map.of("GANNET_MAX_STALENESS", "1h"))) {
      Client admin = strict.vectorTenant(2);
      strict.gannet.warmUp(admin.tenant());
      admin.put(record("a", "word", V));
      assertThat(admin.on(lenient).find("word")).containsExactly("a");
      admin.get("/readyz").ok();

      cluster.stopCatalog();

      Client.Answer refusal = admin.call("POST", "/v1/search", "{'query':'word'}");
      refusal.error(503, "CATALOG_UNAVAILABLE");
      assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
      admin.get("/readyz").error(503, "CATALOG_UNAVAILABLE");
      admin.get("/healthz").ok();
      assertThat(admin.on(lenient).find("word")).containsExactly("a");
    }
  }
}
