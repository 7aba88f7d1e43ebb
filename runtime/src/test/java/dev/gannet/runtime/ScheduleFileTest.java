package dev.gannet.runtime;

import static dev.gannet.runtime.Runs.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.access.Role;
import dev.gannet.ingest.source.ConnectorFile;
import dev.gannet.ingest.source.ScheduleYaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Schedules that the schedule file owns, on a real Temporal. */
class ScheduleFileTest {
  private final Map<String, String> temporal = TestTemporal.variables();
  private final Scripted scripted = new Scripted(temporal, 1);
  private final Script source = scripted.next();
  private final Script disabled = scripted.add(new Script(), ", enabled: false");
  @TempDir Path folder;
  private Node node;
  private Client admin;

  @BeforeEach
  void start() throws IOException {
    write(false);
    node =
        scripted.start(
            Map.of("GANNET_SCHEDULE_CONFIG_PATH", folder.resolve("schedules.yaml").toString()),
            List.of());
    admin = node.client(source.tenant, Role.ADMIN, "admin");
  }

  @AfterEach
  void stop() {
    scripted.close();
  }

  private void write(boolean prune, String... entries) throws IOException {
    String list =
        Stream.of(entries)
            .map(
                entry ->
                    "{"
                        + entry
                        + (entry.contains("source:")
                            ? ""
                            : ", source: {tenant: " + source.tenant + ", connection_id: src}")
                        + "}")
            .collect(Collectors.joining(", "));
    Files.writeString(
        folder.resolve("schedules.yaml"),
        "version: 1\nprune: " + prune + "\nschedules: [" + list + "]\n");
  }

  private List<String> sync(boolean prune, String... entries) throws IOException {
    write(prune, entries);
    return node.gannet.syncSchedules();
  }

  private JsonNode get(String id) {
    return admin.get("/v1/schedules/" + id).ok();
  }

  private Client.Answer create(String id) {
    return admin.call(
        "POST",
        "/v1/schedules",
        "{'schedule_id':'" + id + "','cron':'0 0 1 1 *','source':{'connection_id':'src'}}");
  }

  @Test
  void aStartCreatesTheFilesSchedulesAndTheyFire() throws IOException {
    source.fill(1);
    write(false, "id: often, workflow: source_ingestion, interval_seconds: 1");
    node.gannet.syncSchedulesAtStart();
    until(() -> !admin.find("note").isEmpty());
    assertThat(get("often").path("owner").asString()).isEqualTo("config");
    admin.call("POST", "/v1/schedules/often/pause", null).ok();
    admin
        .call("PATCH", "/v1/schedules/often", "{'interval_seconds':5}")
        .error(409, "SCHEDULE_READ_ONLY");
    admin.call("DELETE", "/v1/schedules/often", null).error(409, "SCHEDULE_READ_ONLY");
    create("often").error(409, "SCHEDULE_ALREADY_EXISTS");
    TestTemporal.command(
        "schedule", "delete", "-s", temporal.get("GANNET_TEMPORAL_QUEUE_PREFIX") + "often");
    create("often").error(409, "SCHEDULE_ALREADY_EXISTS");
  }

  @Test
  void theFilesPauseCountsOnlyWhenItChanges() throws IOException {
    String entry = "id: a, cron: '0 %d 1 1 *', paused: %s";
    assertThat(sync(false, entry.formatted(1, false))).containsExactly("a: created");
    admin.call("POST", "/v1/schedules/a/pause", "{'note':'incident'}").ok();
    assertThat(sync(false, entry.formatted(1, false))).containsExactly("a: unchanged");
    assertThat(sync(false, entry.formatted(2, false))).containsExactly("a: updated");
    assertThat(get("a").toString()).contains("\"paused\":true", "incident", "0 2 1 1 *");
    sync(false, entry.formatted(2, true));
    admin.call("POST", "/v1/schedules/a/unpause", null).ok();
    sync(false, entry.formatted(2, true));
    assertThat(get("a").path("paused").asBoolean()).isFalse();
    sync(false, entry.formatted(2, false));
    sync(false, entry.formatted(2, true));
    assertThat(get("a").path("paused").asBoolean()).isTrue();
    sync(false, entry.formatted(2, false));
    assertThat(get("a").path("paused").asBoolean()).isFalse();
  }

  @Test
  void aSyncOverwritesWhatWasEditedInTemporal() throws IOException {
    sync(false, "id: a, cron: '0 1 1 1 *'");
    TestTemporal.command(
        "schedule",
        "update",
        "-s",
        temporal.get("GANNET_TEMPORAL_QUEUE_PREFIX") + "a",
        "--cron",
        "0 9 1 1 *",
        "--type",
        "gannet.scheduled_source_ingestion",
        "--task-queue",
        "else");
    sync(false, "id: a, cron: '0 1 1 1 *'");
    assertThat(get("a").at("/next_run_times/0").asString()).endsWith("T01:00:00Z");
  }

  @Test
  void onlyPruningDeletesAndOnlyTheFilesOwn() throws IOException {
    assertThat(create("api").status()).isEqualTo(201);
    assertThat(sync(false, "id: a, cron: '0 1 1 1 *'", "id: api, cron: '0 1 1 1 *'"))
        .last()
        .asString()
        .contains("api: skipped");
    assertThat(sync(false)).isEmpty();
    get("a");
    assertThat(sync(true)).containsExactly("a: deleted");
    assertThat(Client.strings(admin.get("/v1/schedules").ok().path("schedules"), "cron"))
        .containsExactly("0 0 1 1 *");
  }

  @Test
  void anInvalidFileNamesEntryAndFieldAndChangesNothing() throws IOException {
    sync(false, "id: a, cron: '0 1 1 1 *'", "id: b, cron: '0 1 1 1 *'");
    JsonNode before = admin.get("/v1/schedules").ok();
    Map.of(
            "id: c, cron: '0 25 * * *'",
            "entry `c`: `cron`",
            "id: c, interval_seconds: 60, overlpa: skip",
            "entry `c`: Unknown field `overlpa`",
            "id: a, interval_seconds: 60",
            "entry `a`: `id` is used twice",
            "interval_seconds: 60",
            "entry number 2: `id`",
            "id: c, interval_seconds: 60, source: {tenant: "
                + disabled.tenant
                + ", connection_id: src}",
            "entry `c`: `source.connection_id`",
            "id: c, interval_seconds: [60",
            "not valid YAML at line 3")
        .forEach(
            (entry, words) ->
                assertThatThrownBy(() -> sync(true, "id: a, cron: '0 2 1 1 *'", entry))
                    .hasMessageContainingAll("schedules.yaml", words));
    Files.writeString(folder.resolve("schedules.yaml"), "version: 1\nprune: true\n");
    assertThatThrownBy(node.gannet::syncSchedulesAtStart)
        .hasMessageContaining("a list `schedules`");
    assertThat(admin.get("/v1/schedules").ok()).isEqualTo(before);
  }

  @Test
  void aNewPayloadKeyReachesTheSchedulesSoThatTheOldOneCanGo() {
    assertThat(create("api").status()).isEqualTo(201);
    String newKey = "n".repeat(32);
    Client newOnly = admin.on(scripted.start(Map.of("GANNET_TEMPORAL_PAYLOAD_KEYS", newKey), null));
    newOnly.get("/v1/schedules/api").error(404, "NOT_FOUND");
    scripted
        .start(
            Map.of(
                "GANNET_TEMPORAL_PAYLOAD_KEYS",
                newKey + "," + TestTemporal.PAYLOAD_KEY + ",catalog"),
            null)
        .gannet
        .syncSchedulesAtStart();
    until(() -> newOnly.get("/v1/schedules/api").status() == 200);
  }

  @Test
  void theExampleFilesAreValid() {
    Path config = Path.of(System.getProperty("gannet.root"), "config");
    assertThat(
            ScheduleYaml.read(
                    config.resolve("schedules.example.yaml"),
                    ConnectorFile.read(config.resolve("connectors.example.yaml")))
                .entries())
        .hasSize(1);
  }
}
