package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.access.Principals;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.write.Author;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Invariants 1 and 2: the catalog is the only authority, and segments never change. */
class PublishingTest {
  private static final float[] V = {1, 0};
  private final TestCluster cluster = TestCluster.shared();
  private final Client admin = cluster.node().vectorTenant(2);

  @ParameterizedTest
  @CsvSource({
    "before register,old",
    "after register,old",
    "after draft,old",
    "before put,old",
    "after put,old",
    "after fetch,old",
    "before publish,old",
    "after publish,new"
  })
  void aCrashAtAnyStepLeavesTheOldVersionOrTheNew(String fatalStep, String expected) {
    admin.put(List.of(record("a", "old", V), record("b", "old", V)));
    try (WiredWriter wired = new WiredWriter(cluster)) {
      // Once it has crashed every later step fails too, so that nothing is tidied up.
      AtomicBoolean crashed = new AtomicBoolean();
      wired.onStep =
          step -> {
            if (crashed.get() || step.equals(fatalStep)) {
              crashed.set(true);
              throw new GannetException(ErrorCode.STORAGE_FAILED, "crashed");
            }
          };
      assertThatThrownBy(
              () ->
                  wired.writer.write(
                      admin.tenant(),
                      Author.ADMIN,
                      List.of(
                          WiredWriter.put(record("a", "new", V)),
                          WiredWriter.put(record("b", "new", V)))))
          .hasMessage("crashed");
    }
    try (Node restarted = cluster.start(Map.of())) {
      assertThat(Client.strings(admin.on(restarted).hits("{'vector':[1,0]}"), "text"))
          .containsExactly(expected, expected);
      assertThat(admin.on(restarted).find(expected)).containsExactly("a", "b");
    }
  }

  @Test
  void aFileThatIsWrongOnDiskIsNeverPublished() throws Exception {
    admin.put(record("a", "old", V));
    try (WiredWriter wired = new WiredWriter(cluster)) {
      wired.onStep =
          step -> {
            if (step.equals("after put")) {
              assertThatCode(
                      () ->
                          flipABit(
                              cluster
                                  .sql(
                                      "select name from segments where tenant = ? and state ="
                                          + " 'registered'",
                                      admin.tenant())
                                  .getFirst()))
                  .doesNotThrowAnyException();
            }
          };
      assertThatThrownBy(
              () ->
                  wired.writer.write(
                      admin.tenant(),
                      Author.ADMIN,
                      List.of(WiredWriter.put(record("a", "new", V)))))
          .hasMessageContaining("checksum");
    }
    assertThat(admin.find("old")).containsExactly("a");
    assertThat(cluster.sql("select state from segments where tenant = ?", admin.tenant()))
        .containsExactly("live");
  }

  @Test
  void aDamagedSegmentIsNamedAndOtherTenantsGoOn() throws Exception {
    admin.put(record("a", "words", V));
    Client other = cluster.node().vectorTenant(2);
    other.put(record("b", "words", V));
    String name = cluster.liveSegments(admin.tenant()).getFirst();
    flipABit(name);
    try (Node restarted = cluster.start(Map.of())) {
      assertThat(
              admin
                  .on(restarted)
                  .call("POST", "/v1/search", "{'query':'words'}")
                  .error(503, "SEGMENT_DAMAGED"))
          .contains(name);
      assertThat(other.on(restarted).find("words")).containsExactly("b");
      flipABit(name);
      assertThat(admin.on(restarted).find("words")).containsExactly("a");
    }
  }

  @Test
  void aMergeNeverUndoesWhatChangedWhileItRan() {
    admin.put(List.of(record("revoked", "word", V), record("deleted", "word", V)));
    admin.put(List.of(record("replaced", "word", V), record("kept", "word", V)));
    try (WiredWriter wired = new WiredWriter(cluster)) {
      AtomicBoolean interfered = new AtomicBoolean();
      wired.onStep =
          step -> {
            if (step.equals("before replace") && !interfered.getAndSet(true)) {
              admin.setAcl("revoked", "user:ann");
              admin.delete("deleted");
              admin.put(record("replaced", "other", V));
            }
          };
      wired.index.compact(admin.tenant());
      assertThat(interfered).isTrue();
    }
    try (Node restarted = cluster.start(Map.of())) {
      for (Client reader : List.of(admin, admin.on(restarted))) {
        assertThat(reader.find("word")).containsExactly("kept");
        assertThat(reader.reader("ann").find("word")).containsExactly("kept", "revoked");
        assertThat(reader.ids("{'vector':[1,0]}")).containsExactly("kept", "replaced");
      }
    }
  }

  @Test
  void aSearchKeepsItsSegmentsAfterTheyAreMergedAway() throws Exception {
    admin.put(record("a", "word", V));
    admin.put(record("b", "word", V));
    List<String> before = cluster.liveSegments(admin.tenant());
    try (WiredWriter wired = new WiredWriter(cluster);
        IndexSnapshot leased =
            wired.index.lease(admin.node().gannet.engine().tenants().head(admin.tenant())).join()) {
      wired.index.compact(admin.tenant());
      assertThat(before)
          .hasSize(2)
          .allSatisfy(name -> assertThat(cluster.objects().resolve(name)).doesNotExist());
      assertThat(leased.retrieve(Principals.ANYONE, null, "word", null).byKeywords(10)).hasSize(2);
    }
  }

  @Test
  void concurrentWritesShareCommitsAndEachIsVisibleWhenAcknowledged() {
    long before = admin.version();
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, 16)
            .mapToObj(
                writer ->
                    CompletableFuture.runAsync(
                        () -> {
                          for (int i = 0; i < 5; i++) {
                            String id = "w" + writer + "n" + i;
                            assertThat(
                                    admin.put(
                                        List.of(
                                            record(id, "word " + id, V),
                                            record("bad", "word", new float[3]))))
                                .containsExactly("created", "failed");
                            assertThat(admin.find(id)).containsExactly(id);
                          }
                        },
                        task -> Thread.ofPlatform().start(task)))
            .toList();
    writers.forEach(CompletableFuture::join);
    assertThat(admin.find("word")).hasSize(80);
    assertThat(admin.version() - before).isLessThan(80);
  }

  @Test
  void singleWritesLeaveFewSegments() throws Exception {
    for (int i = 0; i < 150; i++) {
      admin.put(record("d" + i, "word", V));
    }
    admin.node().gannet.settle(admin.tenant());
    assertThat(cluster.liveSegments(admin.tenant())).hasSizeLessThanOrEqualTo(6);
    assertThat(admin.find("word")).hasSize(150);
  }

  private void flipABit(String segment) throws IOException {
    try (var file =
        new java.io.RandomAccessFile(cluster.objects().resolve(segment).toFile(), "rw")) {
      file.seek(100);
      int value = file.read();
      file.seek(100);
      file.write(value ^ 1);
    }
  }
}
