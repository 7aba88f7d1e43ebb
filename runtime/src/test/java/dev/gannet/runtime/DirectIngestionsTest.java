package dev.gannet.runtime;

import static dev.gannet.runtime.Runs.outcome;
import static dev.gannet.runtime.Runs.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.ingestion.Run;
import dev.gannet.core.write.Author;
import dev.gannet.core.write.Write;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DirectIngestionsTest extends IngestionsContract {
  @Override
  Map<String, String> runner() {
    return Map.of();
  }

  @Test
  void aRunFailsWithItsProcess() {
    CompletableFuture<Boolean> gate = source.fill(1).hold(_ -> true);
    Node other = scripted.start();
    String id = Runs.admin(other, source).start("");
    until(() -> source.fetches.size() == 1);
    assertThat(outcome(runs.get(id))).isEqualTo("RUNNING");
    scripted.stop(other);
    assertThat(runs.get(id).at("/error/code").asString()).isEqualTo("INTERRUPTED");
    gate.complete(true);
    assertThat(outcome(runs.sync())).isEqualTo("SUCCESS created=1 embedded=1");
  }

  @Test
  void aRunWhoseOwnerVanishedFailsAndCanPublishNoMore() throws Exception {
    CompletableFuture<Boolean> gate = source.fill(1).hold(_ -> true);
    String id = runs.start("");
    until(() -> source.fetches.size() == 1);
    Run run = node.gannet.engine().ingestions().get(source.tenant, id);
    TestCluster.shared().sql("update runs set owner = 1 where id = ? returning id", id);
    assertThat(runs.get(id).at("/error/code").asString()).isEqualTo("INTERRUPTED");
    Write late = WiredWriter.put(Client.record(Script.id(0), "late"));
    assertThatThrownBy(
            () -> node.gannet.engine().writer().write(source.tenant, Author.of(run), List.of(late)))
        .hasMessageContaining("has ended");
    gate.complete(true);
    assertThat(admin.find("late note")).isEmpty();
  }

  @Test
  void aFetchThatHangsFailsItsDocumentAlone() {
    CompletableFuture<Boolean> gate = source.fill(2).hold(id -> id.equals(Script.id(0)));
    Node impatient =
        scripted.start(Map.of("GANNET_FETCH_TIMEOUT", "1s", "GANNET_FETCH_ATTEMPTS", "1"), null);
    JsonNode run = Runs.admin(impatient, source).sync();
    gate.complete(true);
    assertThat(outcome(run)).isEqualTo("PARTIAL created=1 failed=1 embedded=1");
    assertThat(run.at("/failures/0/message").asString())
        .isEqualTo("Fetching it took longer than 1s.");
  }
}
