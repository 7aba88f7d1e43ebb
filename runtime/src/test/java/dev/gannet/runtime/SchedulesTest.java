package dev.gannet.runtime;

import static dev.gannet.runtime.Runs.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Role;
import dev.gannet.core.telemetry.Metrics;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Schedules that the API owns, and their firings, on a real Temporal. */
class SchedulesTest {
  private static final String YEARLY = "'cron':'0 0 1 1 *'";
  private static Map<String, String> temporal;
  private static Scripted scripted;
  private static Node node;

  private final Script source = scripted.next();
  private final Client admin = node.client(source.tenant, Role.ADMIN, "admin");
  private final Client editor = node.client(source.tenant, Role.EDITOR, "ed");
  private final String id = "s" + UUID.randomUUID();
  private final String path = "/v1/schedules/" + id;

  @BeforeAll
  static void start() {
    temporal = TestTemporal.variables();
    scripted = new Scripted(temporal, 64);
    node =
        scripted.start(
            Map.of("GANNET_SCHEDULE_METRICS_INTERVAL_SECONDS", "1", "GANNET_FETCH_ATTEMPTS", "1"),
            List.of());
  }

  @AfterAll
  static void stop() {
    if (scripted != null) {
      scripted.close();
    }
  }

  private Client.Answer request(Client client, String fields) {
    ObjectNode body = Client.json("{'schedule_id':'" + id + "','source':{'connection_id':'src'}}");
    return client.call("POST", "/v1/schedules", body.setAll(Client.json("{" + fields + "}")));
  }

  private JsonNode create(String fields) {
    Client.Answer answer = request(admin, fields);
    assertThat(answer.status()).as("%s", answer.json()).isEqualTo(201);
    return answer.json();
  }

  private void trigger() {
    assertThat(editor.call("POST", path + "/trigger", null).status()).isEqualTo(202);
  }

  private double metric(String name, String labels) {
    String start = "gannet_schedule_" + name + "{" + labels + "schedule_id=\"" + id + "\"} ";
    return Metrics.scrape()
        .lines()
        .filter(line -> line.startsWith(start))
        .mapToDouble(line -> Double.parseDouble(line.substring(start.length())))
        .findAny()
        .orElse(-1);
  }

  private void awaitOutcome(String outcome, int count) {
    until(() -> metric("runs_total", "outcome=\"" + outcome + "\",") == count);
  }

  private static List<Instant> nextRuns(JsonNode schedule) {
    return schedule
        .path("next_run_times")
        .valueStream()
        .map(time -> Instant.parse(time.asString()))
        .toList();
  }

  @Test
  void aScheduleComesBackWithItsFieldsAndTheDefaults() {
    JsonNode created = create("'cron':'0 1 * * *'");
    assertThat(((ObjectNode) created.deepCopy()).without("next_run_times").toString())
        .isEqualTo(
            Client.json(
                    """
                    {'schedule_id':'%s','workflow':'source_ingestion','cron':'0 1 * * *','interval_seconds':null,
                     'timezone':'UTC','overlap':'skip','catchup_window_seconds':3600,'jitter_seconds':null,'pause_on_failure':false,
                     'source':{'tenant':'%s','connection_id':'src','source_scope_id':null,'mode':'incremental'},
                     'paused':false,'note':null,'owner':'api','total_runs':0,'overlap_skips':0,'recent_actions':[]}
                    """
                        .formatted(id, source.tenant))
                .toString());
    assertThat(nextRuns(created))
        .isNotEmpty()
        .allMatch(time -> time.toString().endsWith("T01:00:00Z"));
    assertThat(
            admin.reader("ann").get("/v1/schedules?tenant=" + source.tenant).ok().path("schedules"))
        .containsExactly(created);
  }

  @Test
  void cronFollowsItsZoneAndIntervalsTheEpoch() {
    assertThat(
            nextRuns(
                create(
                    "'cron':'0 1 * * *','timezone':'Asia/Ho_Chi_Minh','interval_seconds':100003")))
        .anyMatch(time -> time.toString().endsWith("T18:00:00Z"))
        .anyMatch(time -> time.getEpochSecond() % 100_003 == 0)
        .allMatch(
            time -> time.toString().endsWith("T18:00:00Z") || time.getEpochSecond() % 100_003 == 0);
  }

  @Test
  void twoRestrictedDaysMeanEitherAsInCron() {
    assertThat(
            nextRuns(create("'cron':'0 0 13 * FRI'")).stream()
                .map(time -> time.atZone(ZoneId.of("UTC"))))
        .allMatch(day -> day.getDayOfMonth() == 13 || day.getDayOfWeek() == DayOfWeek.FRIDAY)
        .anyMatch(day -> day.getDayOfMonth() != 13)
        .anyMatch(day -> day.getDayOfMonth() == 13);
  }

  @Test
  void jitterDelaysEachStartWithinItsBound() {
    assertThat(nextRuns(create("'interval_seconds':86400,'jitter_seconds':600")))
        .allMatch(time -> time.getEpochSecond() % 86_400 <= 600)
        .anyMatch(time -> time.getEpochSecond() % 86_400 > 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*/15 9-17 * * mon-fri",
        "5/20 0,12 1-31/2 JAN,dec *",
        " 0  0 * * 7 ",
        "0 0 * * 0-7/2",
        "0 0 30 2 *"
      })
  void temporalTakesEveryCronThatPassesTheCheck(String cron) {
    assertThat(create("'paused':true,'cron':'" + cron + "'").path("cron").asString())
        .isEqualTo(cron);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'timezone':'UTC' | `interval_seconds` is required
          'cron':'0 0 1 * * *' | five fields
          'cron':'@daily' | five fields
          'cron':'60 * * * *' | the minute
          'cron':'0 5-2 * * *' | the hour
          'cron':'*/0 * * * *' | the minute
          'cron':'0 0 * * *','timezone':'Europe/Pariss' | Europe/Paris
          'interval_seconds':0 | `interval_seconds`
          'interval_seconds':31622401 | to 31622400
          'interval_seconds':60,'jitter_seconds':31622401 | `jitter_seconds`
          'interval_seconds':60,'catchup_window_seconds':9 | from 10
          'interval_seconds':60,'catchup_window_seconds':31622401 | to 31622400
          'interval_seconds':60,'overlap':'allow_all' | buffer_all
          'interval_seconds':60,'overlap':'cancel_other' | `overlap`
          'interval_seconds':60,'overlap':'terminate_other' | `overlap`
          'interval_seconds':60,'workflow':'reindex' | source_ingestion
          'interval_seconds':60,'schedule_id':'a/b' | `schedule_id`
          'interval_seconds':60,'source':{'connection_id':'absent'} | enabled connector
          'interval_seconds':60,'source':{'connection_id':'src','mode':'all'} | `source.mode`
          """)
  void anInvalidScheduleNamesItsField(String fields, String words) {
    assertThat(request(admin, fields).error(400, "INVALID_REQUEST")).contains(words);
    admin.get(path).error(404, "NOT_FOUND");
  }

  @Test
  void aPatchChangesOnlyWhatItNames() {
    create(
        "'cron':'0 1 * *"
            + " *','interval_seconds':31622400,'jitter_seconds':30,'paused':true,'note':'why'");
    JsonNode patched =
        editor
            .call(
                "PATCH",
                path,
                "{'source':{'mode':'force'},'jitter_seconds':null,'interval_seconds':null}")
            .ok();
    assertThat(
            Stream.of(
                    "/cron",
                    "/interval_seconds",
                    "/jitter_seconds",
                    "/source/mode",
                    "/source/connection_id",
                    "/paused",
                    "/note")
                .map(field -> patched.at(field).toString()))
        .containsExactly(
            "\"0 1 * * *\"", "null", "null", "\"force\"", "\"src\"", "true", "\"why\"");
    JsonNode resumed =
        editor.call("PATCH", path, "{'cron':'0 2 * * *','paused':false,'note':'fixed'}").ok();
    assertThat(resumed.path("paused") + " " + resumed.path("note")).isEqualTo("false \"fixed\"");
    assertThat(nextRuns(resumed).getFirst().toString()).endsWith("T02:00:00Z");
    for (String fixed :
        List.of("'schedule_id':'other'", "'workflow':'other'", "'source':{'tenant':'other'}")) {
      assertThat(editor.call("PATCH", path, "{" + fixed + "}").error(400, "INVALID_REQUEST"))
          .contains("cannot change");
    }
    editor.call("PATCH", path, "{'cron':null}").error(400, "INVALID_REQUEST");
    editor.call("PATCH", path, "{'corn':'0 3 * * *'}").error(400, "UNKNOWN_FIELD");
    assertThat(admin.get(path).ok()).isEqualTo(resumed);
  }

  @Test
  void patchesAtTheSameMomentAllHold() {
    create(YEARLY);
    Stream.of("{'paused':true}", "{'jitter_seconds':5}", "{'overlap':'buffer_one'}")
        .map(
            patch ->
                CompletableFuture.supplyAsync(
                    () -> editor.call("PATCH", path, patch).ok(), Thread::startVirtualThread))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(admin.get(path).ok().toString())
        .contains("\"paused\":true", "\"jitter_seconds\":5", "buffer_one");
  }

  @Test
  void aScopeNeedsAnAdmin() {
    String scoped = YEARLY + ",'source':{'connection_id':'src','source_scope_id':'part'}";
    request(editor, scoped).error(403, "FORBIDDEN");
    create(scoped);
    editor.call("PATCH", path, "{'source':{'source_scope_id':null}}").error(403, "FORBIDDEN");
    admin.call("PATCH", path, "{'source':{'source_scope_id':null}}").ok();
    editor.call("PATCH", path, "{'source':{'source_scope_id':'part'}}").error(403, "FORBIDDEN");
  }

  @Test
  void idsAreGlobalButOtherTenantsSeeNothing() {
    create(YEARLY);
    Client stranger = node.client(scripted.next().tenant, Role.ADMIN, "eve");
    assertThat(request(stranger, YEARLY).error(409, "SCHEDULE_ALREADY_EXISTS"))
        .contains("unavailable")
        .doesNotContain(source.tenant);
    assertThat(stranger.get("/v1/schedules").ok().path("schedules")).isEmpty();
    for (String call :
        List.of(
            "GET ",
            "PATCH ",
            "DELETE ",
            "POST /pause",
            "POST /unpause",
            "POST /trigger",
            "POST /backfill")) {
      String[] words = call.split(" ", -1);
      assertThat(
              stranger
                  .call(words[0], path + words[1], words[0].equals("PATCH") ? "{}" : null)
                  .error(404, "NOT_FOUND"))
          .doesNotContain(source.tenant);
    }
    request(stranger, YEARLY + ",'source':{'connection_id':'src','tenant':'" + source.tenant + "'}")
        .error(404, "NOT_FOUND");
    editor.call("DELETE", path, null).ok();
    admin.get(path).error(404, "NOT_FOUND");
    assertThat(request(stranger, YEARLY).status()).isEqualTo(201);
  }

  @Test
  void aDeletedTenantsSchedulesGoWithIt() {
    admin.put(Client.record("a", "text"));
    create(YEARLY);
    admin.call("DELETE", "/v1/tenants/" + source.tenant, null).ok();
    admin.get(path).error(404, "NOT_FOUND");
  }

  @Test
  void aFiringRunsTheSyncAsAChildAndIsCounted() {
    source.fill(2);
    create(YEARLY);
    awaitOutcome("completed", 0);
    trigger();
    awaitOutcome("completed", 1);
    awaitOutcome("started", 1);
    assertThat(admin.find("note")).hasSize(2);
    JsonNode schedule = admin.get(path).ok();
    assertThat(schedule.path("total_runs").asInt()).isOne();
    String workflow = schedule.at("/recent_actions/0/workflow_id").asString();
    assertThat(workflow).matches(".*" + id + "-\\d{4}-.*Z");
    assertThat(TestTemporal.command("workflow", "describe", "-w", workflow, "-o", "json"))
        .contains(
            "gannet.scheduled_source_ingestion",
            "TemporalScheduledById",
            "TemporalScheduledStartTime",
            "-discovery");
    JsonNode run = admin.get("/v1/ingestions").ok().at("/ingestions/0");
    assertThat(run.path("source_scope_id").asString()).isEqualTo("src");
    assertThat(
            TestTemporal.command("workflow", "describe", "-w", run.path("workflow_id").asString()))
        .contains("gannet.source_ingestion");

    source.texts.put("src/cut.pdf", "%PDF-1.7");
    editor.call("PATCH", path, "{'source':{'mode':'force'},'overlap':'buffer_one'}").ok();
    trigger();
    awaitOutcome("partial", 1);
    assertThat(Runs.outcome(admin.get("/v1/ingestions").ok().at("/ingestions/0")))
        .isEqualTo("PARTIAL updated=2 failed=1 embedded=2");
    assertThat(Metrics.scrape()).contains("gannet_schedule_start_latency_seconds_count");
  }

  @Test
  void aFiringIsSkippedWhileAnotherScanHoldsTheScope() {
    CompletableFuture<Boolean> gate = source.fill(1).hold(_ -> true);
    new Runs(admin).start("");
    create(YEARLY + ",'pause_on_failure':true");
    trigger();
    awaitOutcome("skipped", 1);
    gate.complete(true);
    assertThat(admin.get(path).ok().path("paused").asBoolean()).isFalse();
    assertThat(admin.get("/v1/ingestions").ok().path("ingestions")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"skip, 1, 2", "buffer_one, 2, 0", "buffer_all, 3, 0"})
  void theOverlapPolicyAppliesToTriggers(String overlap, int runs, int skips) {
    CompletableFuture<Boolean> gate = source.fill(1).hold(_ -> true);
    create(YEARLY + ",'overlap':'" + overlap + "'");
    trigger();
    until(() -> source.fetches.size() == 1);
    trigger();
    trigger();
    until(() -> metric("overlap_skips", "") >= skips);
    gate.complete(true);
    awaitOutcome("completed", runs);
    assertThat(admin.get(path).ok().path("total_runs").asInt()).isEqualTo(runs);
  }

  @Test
  void aCancelledSyncIsACancelledFiring() {
    CompletableFuture<Boolean> gate = source.fill(1).hold(_ -> true);
    create(YEARLY);
    trigger();
    until(() -> source.fetches.size() == 1);
    new Runs(admin)
        .act(admin.get("/v1/ingestions").ok().at("/ingestions/0/task_id").asString(), "cancel")
        .ok();
    awaitOutcome("cancelled", 1);
    gate.complete(true);
    assertThat(admin.find("note")).isEmpty();
  }

  @Test
  void aBackfillFiresForItsRangeOfAtMost31Days() {
    source.fill(1);
    create("'cron':'0 12 1-2 1 *','overlap':'buffer_all'");
    Function<String, Client.Answer> backfill =
        range ->
            editor.call(
                "POST",
                path + "/backfill",
                "{'start_at':'%s','end_at':'%s'}".formatted((Object[]) range.split(" ", -1)));
    assertThat(
            backfill.apply("2026-01-01T00:00:00 2026-01-03T00:00:00").error(400, "INVALID_REQUEST"))
        .contains("offset");
    backfill.apply("2026-01-01T00:00:00Z 2026-02-01T00:00:01Z").error(400, "INVALID_REQUEST");
    backfill.apply("2026-01-03T00:00:00Z 2026-01-01T00:00:00Z").error(400, "INVALID_REQUEST");
    assertThat(backfill.apply("2026-01-01T07:00:00+07:00 2026-02-01T00:00:00Z").status())
        .isEqualTo(202);
    awaitOutcome("completed", 2);
    assertThat(source.fetches.values()).containsExactly(1);
  }

  @Test
  void onlyAPauseMadeElsewhereIsUnintended() {
    source.onList =
        _ -> {
          throw Script.status(404);
        };
    create(YEARLY + ",'pause_on_failure':true");
    assertThat(
            editor.call("POST", path + "/pause", "{'note':'outage'}").ok().path("note").asString())
        .isEqualTo("outage");
    until(() -> metric("paused", "") == 1 && metric("pause_intended", "") == 1);
    TestTemporal.command(
        "schedule", "toggle", "--unpause", "-s", temporal.get("GANNET_TEMPORAL_QUEUE_PREFIX") + id);
    trigger();
    awaitOutcome("failed", 1);
    until(
        () ->
            admin.get(path).ok().path("paused").asBoolean()
                && metric("paused", "") == 1
                && metric("pause_intended", "") == 0);
    assertThat(editor.call("POST", path + "/unpause", null).ok().path("paused").asBoolean())
        .isFalse();
  }

  @Test
  void withoutTemporalEveryCallSaysHowToStartIt() {
    Client elsewhere = admin.on(TestCluster.shared().node());
    for (Client.Answer answer :
        List.of(elsewhere.get("/v1/schedules"), elsewhere.get(path), request(elsewhere, YEARLY))) {
      assertThat(answer.error(503, "TEMPORAL_UNAVAILABLE"))
          .contains("temporal server start-dev", "GANNET_TEMPORAL_ADDRESS");
    }
  }
}
