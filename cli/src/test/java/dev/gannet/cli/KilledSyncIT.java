package dev.gannet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.servers.TemporalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of a sync on the embedded catalog when its server is killed. */
@Timeout(600)
class KilledSyncIT {
  private static final int PAGES = 3 * Pages.PER_BATCH;
  private static final int FINISHED = Pages.PER_BATCH;

  private Shell shell;
  private GatedEmbedder embedder;
  private List<GatedEmbedder.Sent> sentWhenKilled;

  @BeforeEach
  void configure(@TempDir Path folder) throws IOException {
    shell = new Shell(folder);
    embedder = new GatedEmbedder();
    shell.environment.putAll(Cluster.NIMBLE);
    shell.environment.putAll(embedder.environment("server"));
    // One at a time, so that no call to the embedder mixes a held page with a finished one.
    shell.environment.put("GANNET_SYNC_BATCHES", "1");
    Pages.write(shell, "pages", PAGES);
    Pages.configure(shell, Pages.connector("pages", "DEFAULT", "pages", "everyone"));
  }

  @AfterEach
  void stop() throws IOException {
    embedder.close();
    shell.close();
  }

  @Test
  void withTemporalItGoesOnAndNeedsNoServer() throws Exception {
    try (TemporalServer temporal =
        new TemporalServer(Files.createDirectories(shell.folder.resolve("temporal")))) {
      shell.environment.put("GANNET_TEMPORAL_ADDRESS", temporal.address());
      String token = shell.run("token", "--role", "editor").ok();
      String run = killMidSync(token);

      Shell.Running server = shell.start("serve", "--port", "0");
      Caller caller = new Caller(server.url(), token);
      assertThat(caller.awaitSuccess(run).path("listed").asInt()).isEqualTo(PAGES);
      assertThat(caller.ids()).hasSize(PAGES);
      server.process().destroy();
      assertThat(server.finish().err()).doesNotContain("Could not shut down");

      Pages.write(shell, "pages", PAGES + 1);
      assertThat(shell.run("ingestions", "start", "pages").ok()).contains("SUCCESS", "1 created");
      assertThat(embedder.receivedBefore(FINISHED)).isEqualTo(sentWhenKilled);
    }
  }

  @Test
  void withoutTemporalItFailsAndTheNextGoesOn() throws Exception {
    String run = killMidSync(shell.run("token", "--role", "editor").ok());

    assertThat(shell.run("ingestions", "show", run).ok()).contains("FAILED", "start it again");
    assertThat(shell.run("ingestions", "start", "pages").ok())
        .contains("SUCCESS", (PAGES - FINISHED) + " created", FINISHED + " unchanged");
    assertThat(embedder.receivedBefore(FINISHED)).isEqualTo(sentWhenKilled);
  }

  /** Returns the run's id. Its first batch is finished, and its second was being embedded. */
  private String killMidSync(String token) throws Exception {
    embedder.holdFrom(FINISHED);
    Shell.Running server = shell.start("serve", "--port", "0");
    Caller caller = new Caller(server.url(), token);
    String run = caller.startSync("pages");
    embedder.awaitHolding("server");
    assertThat(caller.ids()).hasSize(FINISHED);
    assertThat(caller.statusOf(run)).isEqualTo("RUNNING");
    server.kill();
    sentWhenKilled = embedder.receivedBefore(FINISHED);
    embedder.holdNothing();
    return run;
  }
}
