package dev.gannet.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.json.Json;
import dev.gannet.servers.TemporalServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;

/**
 * Records histories for the replay test. Run the tests with {@code -Dgannet.histories=FOLDER}, then
 * add the files to those in {@code ingest-worker/src/test/resources/histories}.
 */
final class Histories {

  private Histories() {}

  /** Writes the longest history of each workflow type and way of ending. */
  static void record(TemporalServer server, Path folder) throws IOException {
    Map<String, JsonNode> longest = new TreeMap<>();
    for (JsonNode workflow :
        Json.MAPPER.readTree(server.run("workflow", "list", "-o", "json").orElseThrow())) {
      String ending = workflow.path("status").asString().replace("WORKFLOW_EXECUTION_STATUS_", "");
      if (!ending.equals("RUNNING") && !ending.equals("TERMINATED")) {
        longest.merge(
            workflow.at("/type/name").asString().replace("gannet.", "")
                + "-"
                + ending.toLowerCase(Locale.ROOT),
            workflow,
            (one, other) ->
                one.path("historyLength").asLong() >= other.path("historyLength").asLong()
                    ? one
                    : other);
      }
    }
    for (Map.Entry<String, JsonNode> entry : longest.entrySet()) {
      JsonNode execution = entry.getValue().path("execution");
      String history =
          server
              .run(
                  "workflow",
                  "show",
                  "-o",
                  "json",
                  "-w",
                  execution.path("workflowId").asString(),
                  "-r",
                  execution.path("runId").asString())
              .orElseThrow();
      try (OutputStream out =
          new GZIPOutputStream(
              Files.newOutputStream(
                  Files.createDirectories(folder).resolve(entry.getKey() + ".json.gz")))) {
        // Workers name themselves by their machine.
        out.write(history.replaceAll("[\\w:-]+@[\\w.-]+", "worker").getBytes(UTF_8));
      }
    }
  }
}
