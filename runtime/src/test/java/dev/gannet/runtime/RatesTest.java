package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Role;
import dev.gannet.server.auth.LocalTokens;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RatesTest {
  private static final int CALLS = 30;

  private static List<Client.Answer> repeat(Supplier<Client.Answer> call) {
    return Stream.generate(call).limit(CALLS).toList();
  }

  private static void assertThrottled(List<Client.Answer> answers, String setting) {
    answers.getFirst().ok();
    assertThat(answers)
        .filteredOn(answer -> answer.status() != 200)
        .isNotEmpty()
        .allSatisfy(
            answer -> {
              assertThat(answer.error(429, "RATE_LIMITED")).contains(setting);
              assertThat(answer.headers().firstValue("Retry-After")).hasValue("1");
            });
  }

  @Test
  void aTokenForSeveralTenantsSpendsOnlyTheNamedOnesReads() {
    try (Node node = TestCluster.shared().start(Map.of("GANNET_REQUESTS_PER_SECOND", "1"))) {
      Client busy = node.vectorTenant(2);
      Client quiet = node.vectorTenant(2);
      Client both =
          node.client(
              new LocalTokens.Grant(
                  List.of(quiet.tenant(), busy.tenant()), Role.READER, null, List.of(), false),
              Duration.ofHours(1));

      assertThrottled(
          repeat(
              () -> both.call("POST", "/v1/search", Map.of("query", "a", "tenant", busy.tenant()))),
          "requests_per_second");
      quiet.get("/v1/documents").ok();
      repeat(() -> busy.call("PUT", "/v1/groups/hr", "{'members':[]}")).forEach(Client.Answer::ok);
    }
  }

  @Test
  void tooManyWritesStopNeitherReadsNorRevocations() {
    try (Node node = TestCluster.shared().start(Map.of("GANNET_WRITES_PER_SECOND", "1"))) {
      Client admin = TestCluster.shared().node().vectorTenant(2).on(node);
      String nothing = "{'documents':[]}";

      repeat(() -> admin.reader("eve").call("POST", "/v1/documents", nothing))
          .forEach(answer -> answer.error(403, "FORBIDDEN"));
      assertThrottled(
          repeat(() -> admin.call("POST", "/v1/documents", nothing)), "writes_per_second");
      repeat(() -> admin.get("/v1/documents")).forEach(Client.Answer::ok);
      repeat(() -> admin.call("POST", "/v1/revocations", "{'subject':'eve'}"))
          .forEach(Client.Answer::ok);
    }
  }
}
