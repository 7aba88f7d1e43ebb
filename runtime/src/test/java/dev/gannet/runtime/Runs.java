package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Role;
import dev.gannet.core.concurrent.Futures;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/** The calls for runs, as one client makes them. */
record Runs(Client client) {
  static Runs admin(Node node, Script script) {
    return new Runs(node.client(script.tenant, Role.ADMIN, "admin"));
  }

  static void until(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofMinutes(3).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime()).as("the condition never came true").isLessThan(deadline);
      Futures.pause(Duration.ofMillis(25));
    }
  }

  static String accepted(Client.Answer answer) {
    assertThat(answer.status()).as("%s", answer.json()).isEqualTo(202);
    return answer.json().path("task_id").asString();
  }

  /** The status, then each count that is not zero. */
  static String outcome(JsonNode run) {
    StringJoiner words = new StringJoiner(" ").add(run.path("status").asString());
    run.path("counts").properties().stream()
        .filter(count -> count.getValue().asLong() > 0 && !count.getKey().equals("listed"))
        .forEach(count -> words.add(count.getKey() + "=" + count.getValue()));
    return words.toString();
  }

  /** {@code more} adds fields to the request. */
  Client.Answer request(String more) {
    return client.call("POST", "/v1/ingestions", "{'connection_id':'src'" + more + "}");
  }

  String start(String more) {
    return accepted(request(more));
  }

  JsonNode get(String id) {
    return client.get("/v1/ingestions/" + id).ok();
  }

  JsonNode await(String id) {
    until(
        () -> {
          JsonNode run = client.get("/v1/ingestions/" + id + "?wait=5").ok();
          return !run.path("finished_at").isNull() || run.path("awaits_approval").asBoolean();
        });
    return get(id);
  }

  JsonNode sync(String more) {
    return await(start(more));
  }

  JsonNode sync() {
    return sync("");
  }

  JsonNode refresh(String document) {
    return sync(",'document_id':'" + document + "'");
  }

  Client.Answer act(String id, String action) {
    return client.call("POST", "/v1/ingestions/" + id + "/" + action, null);
  }

  JsonNode followUp(JsonNode run, String action) {
    return await(accepted(act(run.path("task_id").asString(), action)));
  }
}
