package dev.gannet.benchmarks.http;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.json.Json;
import dev.gannet.servers.TemporalServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What Temporal recorded for one sync, over all of its workflows. */
record Histories(int workflows, long continuedAsNew, long mostEvents, long mostBytes) {
  private static final int MOST_LOOKS = 120;

  /** Waits until Temporal lists the sync's workflow as completed, and none as running. */
  static Histories of(String sync, TemporalServer temporal) throws IOException {
    for (int looks = 0; looks < MOST_LOOKS; looks++) {
      List<JsonNode> own =
          Json.MAPPER
              .readTree(temporal.run("workflow", "list", "--output=json").orElse("[]"))
              .valueStream()
              .filter(workflow -> idOf(workflow).contains(sync))
              .toList();
      if (own.stream()
              .anyMatch(workflow -> idOf(workflow).endsWith(sync) && is("COMPLETED", workflow))
          && own.stream().noneMatch(workflow -> is("RUNNING", workflow))) {
        return new Histories(
            own.size(),
            own.stream().filter(workflow -> is("CONTINUED_AS_NEW", workflow)).count(),
            most("historyLength", own),
            most("historySizeBytes", own));
      }
      Futures.pause(Duration.ofMillis(500));
    }
    throw new IOException("Temporal does not list the sync " + sync + " as completed");
  }

  private static String idOf(JsonNode workflow) {
    return workflow.at("/execution/workflowId").asString();
  }

  private static boolean is(String status, JsonNode workflow) {
    return workflow.path("status").asString().equals("WORKFLOW_EXECUTION_STATUS_" + status);
  }

  private static long most(String field, List<JsonNode> workflows) {
    return workflows.stream()
        .mapToLong(workflow -> workflow.required(field).asLong())
        .max()
        .orElseThrow();
  }
}
