package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.write.Author;
import dev.gannet.core.write.DocumentWriter;
import dev.gannet.core.write.WriteResult;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Invariant 7: effects are idempotent and ordered. */
class OrderingTest {
  private static final float[] V = {1, 0};
  private final Client admin = TestCluster.shared().node().vectorTenant(2);
  private final DocumentWriter writer = admin.node().gannet.engine().writer();

  private WriteResult.Status arrivesLate(long ticket, JsonNode record) {
    return writer
        .write(admin.tenant(), Author.ADMIN, ticket, List.of(WiredWriter.put(record)))
        .results()
        .getFirst()
        .status();
  }

  @Test
  void aRepeatedWriteMakesNoSecondVersion() {
    assertThat(admin.put(record("a", "word", V))).isEqualTo("created");
    long version = admin.version();
    assertThat(admin.put(record("a", "word", V))).isEqualTo("unchanged");
    assertThat(admin.version()).isEqualTo(version);
  }

  @Test
  void contentThatGoesBackEndsWhereItWentBackTo() {
    for (String text : List.of("first", "second", "first")) {
      admin.put(record("a", text, V));
    }
    admin.put(List.of(record("b", "first", V), record("b", "second", V), record("b", "first", V)));
    assertThat(admin.find("first")).containsExactly("a", "b");
    assertThat(admin.find("second")).isEmpty();
  }

  @Test
  void aLateWriteNeitherOverwritesNorRevives() {
    admin.put(List.of(record("kept", "current", V), record("deleted", "current", V)));
    long early = writer.takeTicket();
    assertThat(admin.put(record("kept", "current", V))).isEqualTo("unchanged");
    admin.delete("deleted");
    assertThat(arrivesLate(early, record("kept", "late", V))).isEqualTo(WriteResult.Status.STALE);
    assertThat(arrivesLate(early, record("deleted", "late", V)))
        .isEqualTo(WriteResult.Status.STALE);
    assertThat(admin.find("late")).isEmpty();
  }

  @Test
  void aSlowUploadDoesNotUndoALaterRevocation() {
    admin.put(record("a", "old", V));
    long early = writer.takeTicket();
    admin.setAcl("a", "user:ann");
    assertThat(arrivesLate(early, record("a", "new", V, "everyone")))
        .isEqualTo(WriteResult.Status.UPDATED);
    assertThat(admin.find("new")).isEmpty();
    assertThat(admin.reader("ann").find("new")).containsExactly("a");
  }

  @Test
  void aLateWriteDoesNotReviveADeletedTenant() {
    long early = writer.takeTicket();
    admin.call("DELETE", "/v1/tenants/" + admin.tenant(), null).ok();
    assertThat(arrivesLate(early, record("a", "late", V))).isEqualTo(WriteResult.Status.STALE);
    admin.get("/v1/tenants/" + admin.tenant()).error(404, "NOT_FOUND");
  }

  @Test
  void theHigherSourceVersionWins() {
    admin.put(record("a", "five", V).put("source_version", 5));
    assertThat(admin.put(record("a", "four", V).put("source_version", 4))).isEqualTo("stale");
    assertThat(
            admin
                .call("DELETE", "/v1/documents/a?source_version=3", null)
                .ok()
                .path("status")
                .asString())
        .isEqualTo("stale");
    admin.call("DELETE", "/v1/documents/a?source_version=6", null).ok();
    assertThat(admin.put(record("a", "five", V).put("source_version", 5))).isEqualTo("stale");
    assertThat(admin.put(record("a", "seven", V).put("source_version", 7))).isEqualTo("created");
  }
}
