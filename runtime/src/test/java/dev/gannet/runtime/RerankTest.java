package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RerankTest {
  private final Client admin = TestCluster.shared().node().textTenant();

  @Test
  void theScoreIsTheSumOfBothStagesPartsAndPagesNeverOverlap() {
    admin.put(
        IntStream.range(0, 30)
            .mapToObj(i -> record("d" + i, "Birds " + "catch fish ".repeat(i % 5) + "on day " + i))
            .toList());
    String search = "{'query':'which birds catch fish','rerank':{'candidates':8},'explain':true,";
    JsonNode hits = admin.hits(search + "'k':30}");
    assertThat(hits.valueStream().map(hit -> hit.path("score").asDouble()))
        .hasSize(30)
        .isSortedAccordingTo(Comparator.reverseOrder());
    for (int i = 0; i < 30; i++) {
      JsonNode parts = hits.path(i).path("explain");
      assertThat(parts.path("rerank").isNumber()).isEqualTo(i < 8);
      assertThat(hits.path(i).path("score").asDouble())
          .isCloseTo(
              parts.path("first_stage_part").asDouble() + parts.path("rerank_part").asDouble(),
              within(1e-5));
    }
    assertThat(
            IntStream.range(0, 6)
                .boxed()
                .flatMap(
                    page -> admin.ranking(search + "'k':6,'offset':" + 6 * page + "}").stream()))
        .containsExactlyElementsOf(admin.ranking(search + "'k':30}"));
  }

  @Test
  void aPassageThatAnswersRisesAboveOneThatRepeatsTheQuestion() {
    admin.put(
        List.of(
            record(
                "echo",
                "People who live in Berlin: many people live in Berlin and many people like it."),
            record(
                "answer",
                "Berlin has a population of 3,520,031 registered inhabitants, people who live"
                    + " there."),
            record("cars", "Many cars are parked here."),
            record("cats", "Cats live long.")));
    JsonNode first = admin.hits("{'query':'how many people live in Berlin','mode':'keyword'}");
    JsonNode reranked =
        admin.hits(
            "{'query':'how many people live in"
                + " Berlin','mode':'keyword','rerank':true,'explain':true}");
    assertThat(Client.strings(first, "document_id")).startsWith("echo", "answer");
    Map<String, Double> logits = new HashMap<>();
    reranked.forEach(
        hit ->
            logits.put(hit.path("document_id").asString(), hit.at("/explain/rerank").asDouble()));
    assertThat(logits.get("answer"))
        .isGreaterThan(logits.get("echo"))
        .isGreaterThan(logits.get("cats") + 10);
  }

  @Test
  void anIdentifierStaysAboveItsNeighbours() {
    admin.put(
        IntStream.range(1000, 2000)
            .mapToObj(code -> record("ERR-" + code, "Error ERR-" + code + " occurred"))
            .toList());
    for (String query : List.of("ERR-1234", "ERR-1001", "ERR-1999")) {
      assertThat(admin.ids(Map.of("query", query, "rerank", true))).startsWith(query);
    }
  }

  @Test
  void aLongQueryOverDensePassagesGetsFiniteScoresAndHiddenOnesStayHidden() {
    admin.put(
        List.of(
            record("dense", "x1,y2;z3:".repeat(100)),
            record("hidden", "x1 y2").putPOJO("acl", List.of("user:other"))));
    assertThat(admin.hits(Map.of("query", "x1 y2 ".repeat(500), "rerank", true, "explain", true)))
        .isNotEmpty()
        .allSatisfy(
            hit -> {
              assertThat(hit.path("document_id").asString()).isEqualTo("dense");
              assertThat(hit.at("/explain/rerank").asDouble()).isFinite();
              assertThat(hit.path("score").asDouble()).isFinite();
            });
  }

  @Test
  void badOptionsAreRefusedAndAnEmptyTenantHasNoHits() {
    assertThat(
            admin
                .call("POST", "/v1/search", "{'vector':[1],'rerank':true}")
                .error(400, "INVALID_REQUEST"))
        .contains("`query` is required to rerank");
    assertThat(
            admin
                .call("POST", "/v1/search", "{'query':'a','rerank':{'candidates':201}}")
                .error(400, "INVALID_REQUEST"))
        .contains("rerank.candidates");
    assertThat(admin.ids("{'query':'a','rerank':true}")).isEmpty();
  }
}
