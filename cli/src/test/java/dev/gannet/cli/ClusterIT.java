package dev.gannet.cli;

import static dev.gannet.cli.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Role;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The tests share one cluster, and keep apart by tenant. */
@Timeout(900)
class ClusterIT {
  private static final int FAULTS = 7;

  /** The pages that are under way at once: a batch on each worker. */
  private static final int ROUND = 2 * Pages.PER_BATCH;

  /** A round for each fault, and one before and after them. */
  private static final int MANY = (FAULTS + 2) * ROUND;

  private static final int FEW = 2 * ROUND;
  private static final int REVOCATIONS = 25;

  private static Cluster cluster;

  @RegisterExtension
  static final TestExecutionExceptionHandler PRINT_LOGS =
      (_, failure) -> {
        for (Cluster.Node node : cluster.nodes) {
          System.err.println("The log of " + node.name + ":\n" + node.log());
        }
        throw failure;
      };

  private final Cluster.Node one = cluster.servers.getFirst();
  private final Cluster.Node other = cluster.servers.getLast();
  private final GatedEmbedder embedder = cluster.embedder;

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws Exception {
    cluster = new Cluster(folder.toRealPath());
    Pages.write(cluster.shell, "many", MANY);
    Pages.write(cluster.shell, "few", FEW);
    Pages.configure(
        cluster.shell,
        Pages.connector("calm", "calm", "many", "group:staff"),
        Pages.connector("stormy", "stormy", "many", "group:staff"),
        Pages.connector("split", "split", "few", "everyone"),
        Pages.connector("steered", "steered", "few", "everyone"));
    // All at once, so that they race to set up the empty catalog and bucket.
    for (Cluster.Node node : cluster.nodes) {
      node.launch();
    }
    cluster.runWithoutTemporal("ingestions", "start", "calm", "--tenant", "calm");
  }

  @AfterAll
  static void stopCluster() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void restoreNodes() throws Exception {
    embedder.reset();
    for (Cluster.Node node : cluster.nodes) {
      node.launch();
    }
    for (Cluster.Node node : cluster.nodes) {
      node.awaitReady();
    }
  }

  @Test
  void aSyncEndsAsACleanOneDoesThoughEveryPartCrashes() throws Throwable {
    Map<String, Caller.Document> clean =
        one.with(cluster.token("calm", Role.READER, "ann", "staff")).documents();
    assertThat(clean).hasSize(MANY);
    for (int page = 0; page < MANY; page++) {
      assertThat(clean)
          .containsEntry(
              Pages.name(page),
              new Caller.Document("Title " + page, Pages.text(page), "[\"group:staff\"]", 1));
    }

    Storm storm = new Storm(cluster.token("stormy", Role.EDITOR, "ann", "staff"));
    for (Cluster.Node node : cluster.nodes) {
      storm.strike(
          () -> {
            node.running().kill();
            storm.release();
            node.start();
          });
    }
    storm.strike(
        () -> {
          cluster.temporal.process().kill();
          storm.release();
          assertThat(other.with(storm.token).search("hybrid", "seabirds")).isNotEmpty();
          cluster.temporal.process().start();
        });
    storm.strike(
        () -> {
          // By then the batch's documents are published, and the run has not noted that.
          cluster.postgres.crashDuringWriteTo("run_batches", storm::release);
          assertThat(other.with(storm.token).status("POST", "/v1/search", "{'query':'seabirds'}"))
              .isEqualTo(503);
          cluster.postgres.recover();
        });
    storm.strike(
        () -> {
          cluster.s3.process().kill();
          long before = storeFailures();
          storm.release();
          await("a worker misses the object store", () -> storeFailures() > before);
          cluster.s3.process().start();
        });
    assertThat(cluster.objects("batch-" + storm.run)).isNotEmpty();
    storm.release();

    JsonNode counts = other.with(storm.token).awaitSuccess(storm.run);
    assertThat(counts.path("listed").asInt()).isEqualTo(MANY);
    assertThat(counts.path("created").asInt()).isEqualTo(MANY);
    String outsider = cluster.token("stormy", Role.ADMIN, "bob");
    for (Cluster.Node server : cluster.servers) {
      Caller staff = server.with(storm.token);
      assertThat(staff.documents()).isEqualTo(clean);
      for (String mode : List.of("keyword", "vector")) {
        assertThat(staff.search(mode, "seabirds")).containsExactlyInAnyOrderElementsOf(staff.ids());
        assertThat(server.with(outsider).search(mode, "seabirds")).isEmpty();
      }
    }
    storm.sentWhenFinished.forEach(
        (pages, sent) -> assertThat(embedder.receivedBefore(pages)).isEqualTo(sent));
    await("no batch is left in the bucket", () -> cluster.objects("batch-").isEmpty());
  }

  private void awaitBothWorkersEmbedding() throws Exception {
    for (Cluster.Node worker : cluster.workers) {
      embedder.awaitHolding(worker.name);
    }
  }

  private static long storeFailures() throws IOException {
    long failures = 0;
    for (Cluster.Node worker : cluster.workers) {
      failures += worker.log().lines().filter(line -> line.contains("STORE_UNAVAILABLE")).count();
    }
    return failures;
  }

  /** A sync that goes a round at a time, and between rounds stands with both workers embedding. */
  private final class Storm {
    final String token;
    final String run;

    /** For each number of finished pages, what the embedder had received of them at the time. */
    final Map<Integer, List<GatedEmbedder.Sent>> sentWhenFinished = new HashMap<>();

    private int released;

    Storm(String token) throws Exception {
      this.token = token;
      release();
      run = one.with(token).startSync("stormy");
      awaitStandstill();
    }

    void release() {
      released += ROUND;
      embedder.holdFrom(released);
    }

    /** {@code fault} must release a round, and bring back what it ended. */
    void strike(Executable fault) throws Throwable {
      fault.execute();
      awaitStandstill();
    }

    private void awaitStandstill() throws Exception {
      awaitBothWorkersEmbedding();
      for (Cluster.Node server : cluster.servers) {
        server.awaitReady();
        await(released + " pages are published", () -> server.with(token).ids().size() == released);
        assertThat(server.with(token).statusOf(run)).isEqualTo("RUNNING");
      }
      sentWhenFinished.put(released, embedder.receivedBefore(released));
    }
  }

  @Test
  void aTokenFromAnyNodeWorksOnBothServers() throws Exception {
    for (Cluster.Node node : cluster.nodes) {
      String token = cluster.command(node.name, "token").finish().ok();
      for (Cluster.Node server : cluster.servers) {
        assertThat(server.with(token).status("GET", "/v1/documents", "")).isEqualTo(200);
      }
    }
    assertThat(one.with("forged").status("GET", "/v1/documents", "")).isEqualTo(401);
  }

  @Test
  void theOtherServerHonoursARevocationOnItsNextRequest() throws Exception {
    String admin = cluster.token("revoking", Role.ADMIN, "root");
    String ann = cluster.token("revoking", Role.READER, "ann");
    one.with(admin)
        .ok(
            "POST",
            "/v1/documents",
            "{'documents':[{'id':'own','text':'salaries','acl':[]},{'id':'shared','text':'salaries','acl':['group:board']}]}");
    for (int round = 0; round < REVOCATIONS; round++) {
      Caller writer = cluster.servers.get(round % 2).with(admin);
      Caller reader = cluster.servers.get(1 - round % 2).with(ann);
      String mode = List.of("keyword", "vector", "hybrid").get(round % 3);

      writer.ok("PATCH", "/v1/documents/own", "{'acl':['user:ann']}");
      assertThat(reader.search(mode, "salaries")).containsExactly("own");
      writer.ok("PATCH", "/v1/documents/own", "{'acl':['user:bob']}");
      assertThat(reader.search(mode, "salaries")).isEmpty();

      writer.ok("PUT", "/v1/groups/board", "{'members':['user:ann']}");
      assertThat(reader.search(mode, "salaries")).containsExactly("shared");
      writer.ok("PUT", "/v1/groups/board", "{'members':['user:bob']}");
      assertThat(reader.search(mode, "salaries")).isEmpty();

      writer.ok("PUT", "/v1/groups/board", "{'members':['user:ann']}");
      assertThat(reader.status("GET", "/v1/documents/shared", "")).isEqualTo(200);
      writer.ok("PUT", "/v1/groups/board", "{'members':[]}");
      assertThat(reader.status("GET", "/v1/documents/shared", "")).isEqualTo(404);
    }
  }

  @Test
  void aRollingRestartDropsNoRequest() throws Exception {
    String token = cluster.token("rolling", Role.EDITOR, "ann");
    one.with(token).ok("POST", "/v1/documents", "{'documents':[{'id':'first','text':'cliffs'}]}");
    try (Balancer balancer =
        new Balancer(
            List.of(one.with(token), other.with(token)),
            server -> assertThat(server.search("hybrid", "cliffs")).contains("first"))) {
      for (Cluster.Node server : cluster.servers) {
        Caller caller = server.with(token);
        balancer.awaitTraffic(caller);
        embedder.holdFrom(0);
        FutureTask<JsonNode> slowWrite =
            new FutureTask<>(
                () ->
                    caller.ok(
                        "POST",
                        "/v1/documents",
                        "{'documents':[{'id':'%s','text':'%s'}]}"
                            .formatted(server.name, Pages.text(0))));
        Thread.ofVirtual().start(slowWrite);
        embedder.awaitHolding(server.name);

        server.running().process().destroy();
        await(server.name + " has stopped listening", () -> !accepts(server.port));
        embedder.reset();
        assertThat(slowWrite.get().at("/results/0/status").asString()).isEqualTo("created");
        assertThat(server.running().finish().err()).doesNotContain("Could not shut down");
        server.start();
        balancer.awaitTraffic(caller);
      }
    }
    assertThat(one.with(token).ids()).containsExactly("first", one.name, other.name);
  }

  private static boolean accepts(int port) {
    try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  @Test
  void oneWorkerMayOnlyEmbedWhileTheOtherDoesTheRest() throws Exception {
    Cluster.Node embedding = cluster.workers.getFirst();
    embedding.launch("--queues", "embed");
    cluster.workers.getLast().launch("--queues", "discovery,io,parse-ocr");

    Caller caller = one.with(cluster.token("split", Role.EDITOR, "ann"));
    assertThat(caller.awaitSuccess(caller.startSync("split")).path("listed").asInt())
        .isEqualTo(FEW);
    assertThat(caller.search("vector", "seabirds")).hasSize(FEW);
    assertThat(embedder.receivedBefore(FEW))
        .extracting(GatedEmbedder.Sent::node)
        .containsOnly(embedding.name);
  }

  @Test
  void theCommandLineSteersRunsFromAnotherMachine() throws Exception {
    Caller caller = one.with(cluster.token("steered", Role.EDITOR, "ann"));
    embedder.holdFrom(0);
    String run =
        Json.MAPPER
            .readTree(ingestions("start", "steered", "--detach", "--json"))
            .path("task_id")
            .asString();
    awaitBothWorkersEmbedding();

    assertThat(ingestions("pause", run)).contains(run, "PAUSED");
    embedder.holdFrom(ROUND);
    assertThat(ingestions("list")).contains(run, "PAUSED");
    assertThat(caller.ids()).isEmpty();

    assertThat(ingestions("resume", run)).contains(run, "RUNNING");
    awaitBothWorkersEmbedding();
    await("the first round is published", () -> caller.ids().size() == ROUND);
    assertThat(ingestions("cancel", run)).contains(run, "CANCELLED");
    await("its batches are removed", () -> cluster.objects("batch-" + run).isEmpty());
    embedder.holdNothing();
    assertThat(ingestions("show", run)).contains(run, "CANCELLED");
    assertThat(caller.ids()).hasSize(ROUND);

    assertThat(ingestions("start", "steered")).contains("SUCCESS", FEW + "/" + FEW);
    assertThat(caller.ids()).hasSize(FEW);
  }

  private static String ingestions(String... arguments) throws Exception {
    return cluster
        .command(
            "laptop",
            Stream.of(List.of("ingestions"), List.of(arguments), List.of("--tenant", "steered"))
                .flatMap(List::stream)
                .toArray(String[]::new))
        .finish()
        .ok();
  }
}
