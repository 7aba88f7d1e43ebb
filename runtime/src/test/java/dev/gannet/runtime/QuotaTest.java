package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class QuotaTest {
  @Test
  void aTenantAtItsQuotaMayReplaceRestrictAndDeleteButNotAdd() {
    try (Node node =
        TestCluster.shared()
            .start(Map.of("GANNET_MAX_DOCUMENTS", "2", "GANNET_MAX_STORAGE_MB", "1"))) {
      Client admin = node.vectorTenant(2);
      JsonNode results = admin.post(List.of(note("a", "x"), note("b", "x"), note("c", "x")));
      assertThat(Client.strings(results, "status")).containsExactly("created", "created", "failed");
      assertThat(results.at("/2/error").toString()).contains("QUOTA_EXCEEDED", "2 documents");
      assertThat(admin.put(note("a", "longer"))).isEqualTo("updated");
      admin.setAcl("a", "user:admin");
      assertThat(
              admin.post(List.of(note("b", " ".repeat(1 << 20)))).at("/0/error/message").asString())
          .contains("1 MiB");
      admin.delete("b");
      assertThat(admin.put(note("c", "x"))).isEqualTo("created");
      assertThat(node.vectorTenant(2).put(note("other", "x"))).isEqualTo("created");
    }
  }

  @Test
  void writersThatRaceStopExactlyAtTheQuota() throws Exception {
    try (Node node = TestCluster.shared().start(Map.of("GANNET_MAX_DOCUMENTS", "10"));
        ExecutorService writers = Executors.newFixedThreadPool(16)) {
      Client admin = node.vectorTenant(2);
      List<CompletableFuture<String>> statuses =
          IntStream.range(0, 32)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> admin.put(note("d" + i, "word")), writers))
              .toList();
      assertThat(statuses.stream().map(CompletableFuture::join))
          .filteredOn("created"::equals)
          .hasSize(10);
      admin.put(note(admin.find("word").getFirst(), "other words"));
      admin.delete(admin.find("word").getLast());
      assertThat(
              TestCluster.shared()
                  .sql(
                      "select (documents, bytes) = (select count(*), sum(octet_length(content))"
                          + " from contents where tenant = t.id) from tenants t where id = ?",
                      admin.tenant()))
          .containsExactly("t");
    }
  }

  private static ObjectNode note(String id, String text) {
    return Client.record(id, text, new float[] {1, 0});
  }
}
