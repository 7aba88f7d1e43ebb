package dev.gannet.runtime;

import static dev.gannet.runtime.Runs.outcome;
import static dev.gannet.runtime.Runs.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.ingestion.GoldenSet;
import dev.gannet.core.ingestion.Reindexing;
import dev.gannet.core.ingestion.RunRequest;
import dev.gannet.core.search.Relevance;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Blue/green reindexing and reconciliation, seen from a second node. */
class ReindexTest {
  private static final WordEmbedder MODEL = new WordEmbedder();
  private static final Node NODE = TestCluster.shared().start(MODEL.variables());
  private static final Node OTHER = TestCluster.shared().start(MODEL.variables());

  private final Client admin = NODE.textTenant();
  private final Client remote = admin.on(OTHER);
  private final Runs runs = new Runs(admin);
  private final Reindexing reindexing = NODE.gannet.engine().reindexing();

  @AfterEach
  void mendTheModel() {
    MODEL.onText = _ -> 200;
    MODEL.embedded.clear();
  }

  @AfterAll
  static void stop() {
    NODE.close();
    OTHER.close();
    MODEL.close();
  }

  private String start(String model, GoldenSet golden) {
    return reindexing.start(admin.tenant(), new Reindexing.Change(model, null, null, golden)).id();
  }

  private String model() {
    return remote.get("/v1/tenants/" + admin.tenant()).ok().at("/embedding/model").asString();
  }

  private void put(Client client, String... idsAndTexts) {
    client.put(
        Stream.of(idsAndTexts).map(pair -> Client.record(pair.split(" ", 2)[0], pair)).toList());
  }

  /** Every passage that the admin can find by vector. */
  private List<String> texts() {
    return Client.strings(remote.hits("{'query':'x','mode':'vector','k':1000}"), "text").stream()
        .sorted()
        .toList();
  }

  private JsonNode reconcile() {
    return runs.await(
        NODE.gannet
            .engine()
            .ingestions()
            .start(admin.tenant(), RunRequest.onIndex(RunRequest.Kind.RECONCILE, null), null, null)
            .id());
  }

  @Test
  void whatChangesMeanwhileReachesBothSidesAndRollingBackRevivesNothing() {
    put(admin, "a first", "b first", "c first", "d first", "e first", "f first");
    CompletableFuture<Boolean> gate = new CompletableFuture<>();
    AtomicBoolean reached = new AtomicBoolean();
    MODEL.onText =
        text -> {
          if (text.startsWith("green") && text.contains("first")) {
            reached.set(true);
            gate.join();
          }
          return 200;
        };
    String id = start("remote:green", null);
    until(reached::get);
    put(remote, "a second", "g second");
    remote.delete("b");
    remote.setAcl("c", "user:ann");
    List<String> expected = List.of("a second", "d first", "e first", "f first", "g second");
    assertThat(texts()).isEqualTo(expected);
    long version = admin.version();
    gate.complete(true);
    assertThat(outcome(runs.await(id))).startsWith("SUCCESS updated=4 stale=2");
    assertThat(model()).isEqualTo("green");
    assertThat(texts()).isEqualTo(expected);
    assertThat(remote.reader("ann").ids("{'query':'c first','mode':'vector','k':1}"))
        .containsExactly("c");

    put(remote, "d third", "h third");
    remote.delete("e");
    remote.setAcl("f");
    MODEL.embedded.clear();
    assertThat(outcome(runs.await(reindexing.rollBack(admin.tenant()).id())))
        .isEqualTo("SUCCESS updated=2 embedded=2");
    assertThat(model()).isEqualTo("words");
    assertThat(texts()).containsExactly("a second", "d third", "g second", "h third");
    assertThat(admin.version()).isGreaterThan(version);
    reindexing.dropStandby(admin.tenant());
    assertThatThrownBy(() -> reindexing.rollBack(admin.tenant()))
        .hasMessageContaining("keeps no earlier index");
  }

  @Test
  void searchesAndWritesGoOnThroughEverySwitch() throws Exception {
    put(admin, "anchor steady");
    Map<String, String> written = new ConcurrentHashMap<>(Map.of("anchor", "anchor steady"));
    AtomicBoolean done = new AtomicBoolean();
    try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
      var searches =
          threads.submit(
              () -> {
                for (int i = 0; !done.get(); i++) {
                  assertThat(
                          remote.ids(
                              "{'query':'anchor steady"
                                  + " ".repeat(i % 500)
                                  + "','mode':'vector','k':1}"))
                      .containsExactly("anchor");
                }
              });
      var writes =
          threads.submit(
              () -> {
                Random random = new Random(6);
                for (int i = 0; !done.get(); i++) {
                  String id = "d" + random.nextInt(12);
                  if (random.nextInt(3) > 0 || written.remove(id) == null) {
                    put(remote, id + " text" + i);
                    written.put(id, id + " text" + i);
                  } else {
                    remote.delete(id);
                  }
                }
              });
      try {
        for (int round = 0; round < 3; round++) {
          assertThat(outcome(runs.await(start("remote:model" + round, null))))
              .startsWith("SUCCESS");
          assertThat(outcome(runs.await(reindexing.rollBack(admin.tenant()).id())))
              .startsWith("SUCCESS");
        }
      } finally {
        done.set(true);
      }
      searches.get();
      writes.get();
    }
    assertThat(texts()).containsExactlyInAnyOrderElementsOf(written.values());
  }

  @Test
  void aRealModelAndSmallerChunksComeFromTheStoredText() {
    put(
        admin,
        "x " + "Filler about the weather. ".repeat(20) + "Gannets plunge into the sea for fish.");
    Reindexing.Change change = new Reindexing.Change(Settings.DEFAULT_MODEL, 32, null, null);
    assertThat(outcome(runs.await(reindexing.start(admin.tenant(), change).id())))
        .startsWith("SUCCESS updated=1");
    assertThat(remote.hits("{'query':'diving in the ocean to catch food','mode':'vector'}"))
        .hasSizeGreaterThan(3)
        .first()
        .asString()
        .contains("plunge");
    admin.call("PUT", "/v1/tenants/" + admin.tenant(), "{'embedding':{'model':'default'}}").ok();
    assertThat(model()).isEqualTo(Settings.DEFAULT_MODEL);
  }

  @Test
  void aGoldenSetPassesAnEqualIndexAndStopsAWorseOne() {
    // Only its vector can find a text of no words.
    put(admin, "a north", "b south", "c east", "d west");
    admin.put(Client.record("z", "??? !!!"));
    GoldenSet golden =
        new GoldenSet(
            List.of(new Relevance.Query("q", "??? !!!", Map.of("z", 1))), null, List.of(), 0);
    JsonNode equal = runs.await(start("remote:green", golden));
    assertThat(outcome(equal) + " " + equal.path("note").asString())
        .startsWith("SUCCESS")
        .endsWith("from 1.0000 to 1.0000.");
    String worse = start("remote:blind", golden);
    assertThat(runs.await(worse).path("note").asString()).contains("from 1.0000 to 0.");
    assertThat(model()).isEqualTo("green");
    runs.act(worse, "cancel").ok();
    MODEL.embedded.clear();
    put(admin, "later one");
    assertThat(MODEL.embedded).containsExactly("green later one");
  }

  @Test
  void aFailedReindexSwitchesNothingAndGoesOnFromItsFinishedBatches() {
    put(admin, "a early" + " ".repeat(600_000), "b late");
    MODEL.onText =
        text -> {
          if (!text.equals("frail b late")) {
            return 200;
          }
          until(
              () ->
                  admin.get("/v1/ingestions").ok().at("/ingestions/0/counts/updated").asInt() == 1);
          return 401;
        };
    String id = start("remote:frail", null);
    assertThat(outcome(runs.await(id))).isEqualTo("FAILED updated=1 embedded=1");
    assertThat(model()).isEqualTo("words");
    mendTheModel();
    put(admin, "c since");
    assertThat(MODEL.embedded)
        .as("a failed reindex costs a write nothing")
        .containsExactly("words c since");
    assertThat(outcome(new Runs(remote).followUp(runs.get(id), "retry-failures")))
        .isEqualTo("SUCCESS updated=2 embedded=2");
    assertThat(texts()).containsExactly("a early", "b late", "c since");
    assertThat(MODEL.embedded).noneMatch(text -> text.contains("early"));
  }

  @Test
  void aCancelledRollbackCanBeStartedAgain() {
    put(admin, "a first");
    runs.await(start("remote:green", null));
    put(admin, "b second");
    CompletableFuture<Integer> gate = new CompletableFuture<>();
    MODEL.onText = text -> text.equals("words b second") ? gate.join() : 200;
    String id = reindexing.rollBack(admin.tenant()).id();
    put(admin, "c third");
    runs.act(id, "cancel").ok();
    gate.complete(200);
    put(admin, "a fourth");
    assertThat(outcome(runs.await(reindexing.rollBack(admin.tenant()).id())))
        .isEqualTo("SUCCESS updated=2 embedded=2");
    assertThat(texts()).containsExactly("a fourth", "b second", "c third");
  }

  @Test
  void callersVectorsNeverMeetAnotherModel() {
    admin.call("PUT", "/v1/tenants/" + admin.tenant(), "{'embedding':{'model':'default'}}").ok();
    admin.put(Client.record("own", "text", Client.randomVector(new Random(1), 32)));
    assertThat(runs.await(start("remote:green", null)).at("/error/message").asString())
        .contains("`own`", "model that a reindex replaces");
    admin.delete("own");
    assertThat(outcome(runs.await(start("remote:green", null)))).startsWith("SUCCESS");
    assertThat(admin.put(Client.record("own", "text", Client.randomVector(new Random(1), 32))))
        .isEqualTo("failed");
    assertThatThrownBy(
            () ->
                reindexing.start(
                    NODE.vectorTenant(2).tenant(),
                    new Reindexing.Change("remote:green", null, null, null)))
        .hasMessageContaining("only its language");
  }

  @Test
  void reconciliationOverridesLostLogEntriesWithoutInference() throws Exception {
    put(admin, "a kept", "b secret", "c deleted");
    admin.setAcl("b");
    admin.delete("c");
    TestCluster.shared()
        .sql(
            "update documents set logged_version = null where tenant = ? returning id",
            admin.tenant());
    assertThat(texts()).as("the drift is a leak").hasSize(3);
    JsonNode run = reconcile();
    assertThat(outcome(run) + ": " + run.path("note").asString())
        .startsWith("SUCCESS: Of 2 documents, the index lacked 0; it was wrong about 2.");
    assertThat(texts()).containsExactly("a kept");
    assertThat(reconcile().path("note").asString()).contains("wrong about 0");
  }

  @Test
  void reconciliationRestoresLostDocumentsAndRemovesOnlyOrphans() throws Exception {
    put(admin, "a lost");
    TestCluster.shared()
        .sql("delete from segments where tenant = ? returning name", admin.tenant());
    put(admin, "b kept");
    Path objects = TestCluster.shared().objects();
    Path orphan = Files.writeString(objects.resolve(UUID.randomUUID() + ".seg"), "orphan");
    Path operators = Files.writeString(objects.resolve("notes.seg"), "not Gannet's");
    Path building =
        Files.writeString(objects.resolve(UUID.randomUUID() + ".seg"), "being uploaded");
    TestCluster.shared()
        .sql(
            "insert into segments (name, tenant, generation, state) select ?, 'other', max(id),"
                + " 'registered' from generations returning name",
            building.getFileName().toString());
    assertThat(reconcile().path("note").asString()).contains("lacked 1", "rebuilt");
    assertThat(texts()).containsExactly("a lost", "b kept");
    assertThat(Stream.of(orphan, operators, building).map(Files::exists))
        .containsExactly(false, true, true);
  }

  @Test
  void aFailedRemovalOfTheOldIndexHarmsNothingAndIsRetried() throws Exception {
    put(admin, "a text");
    Path old =
        TestCluster.shared()
            .objects()
            .resolve(TestCluster.shared().liveSegments(admin.tenant()).getFirst());
    runs.await(start("remote:green", null));
    // Not even root can unlink a folder that is not empty.
    Files.delete(old);
    Path obstacle = Files.createDirectories(old.resolve("obstacle"));
    reindexing.dropStandby(admin.tenant());
    NODE.gannet.cleanUp();
    assertThat(texts()).containsExactly("a text");
    Files.delete(obstacle);
    NODE.gannet.cleanUp();
    assertThat(old).doesNotExist();
  }
}
