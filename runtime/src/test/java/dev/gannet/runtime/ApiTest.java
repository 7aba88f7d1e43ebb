package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gannet.core.Limits;
import dev.gannet.core.access.Role;
import dev.gannet.server.auth.LocalTokens;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ApiTest {
  private static final float[] V = {1, 0};
  private final Node node = TestCluster.shared().node();
  private final Client admin = node.vectorTenant(2);

  @Test
  void theContractListsExactlyTheCallsThatAreServed() {
    List<String> documented = new ArrayList<>();
    admin
        .get("/openapi.json")
        .ok()
        .path("paths")
        .forEachEntry(
            (path, item) ->
                item.propertyNames().stream()
                    .filter(name -> !name.equals("parameters"))
                    .forEach(
                        method ->
                            documented.add(
                                method.toUpperCase(Locale.ROOT)
                                    + " "
                                    + path.replaceAll("\\{(\\w+)}", ":$1"))));
    assertThat(documented).containsExactlyInAnyOrderElementsOf(node.routes());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'query':'a','filtr':{}}                        | UNKNOWN_FIELD   | `filter`
          {'query':'a','k':10001}                         | INVALID_REQUEST | `k`
          {'query':'a','offset':-1}                       | INVALID_REQUEST | `offset`
          {'query':'a','ef':'high'}                       | INVALID_REQUEST | `ef`
          {'query':'a','mode':'fuzzy'}                    | INVALID_REQUEST | `mode`
          {'query':'a','mode':'vector'}                   | INVALID_REQUEST | `vector`
          {'query':' '}                                   | INVALID_REQUEST | `query`
          {'vector':[0,0]}                                | INVALID_REQUEST | all zeros
          {'vector':[1,1e999]}                            | INVALID_REQUEST | `vector[1]`
          {'query':'a','filter':{'field':'y','gt':[]}}    | INVALID_REQUEST | `filter.gt`
          {'query':'a','filter':{'field':'y','equals':1}} | UNKNOWN_FIELD   | `filter.equals`
          {'query':'a','fields':['txet']}                 | INVALID_REQUEST | `fields[0]`
          {'query':'a','query':'b'}                       | INVALID_REQUEST | Duplicate
          {'query':'a'                                    | INVALID_REQUEST | Invalid JSON
          []                                              | INVALID_REQUEST | `body`
          ""                                              | INVALID_REQUEST | `body`
          """)
  void aBadSearchNamesItsFault(String body, String code, String words) {
    assertThat(admin.call("POST", "/v1/search", body).error(400, code)).contains(words);
  }

  @Test
  void inputPastALimitIsRefused() {
    assertThat(
            admin
                .call("POST", "/v1/search", Map.of("query", "a".repeat(Limits.QUERY_BYTES + 1)))
                .error(400, "INVALID_REQUEST"))
        .contains("`query`");
    admin
        .call("POST", "/v1/search", new byte[Limits.SEARCH_BODY_BYTES + 1])
        .error(413, "TOO_LARGE");
    assertThat(
            admin
                .call("POST", "/v1/search", "{'query':'a','filter':" + "{'not':".repeat(5000))
                .error(400, "INVALID_REQUEST"))
        .contains("depth");
  }

  @Test
  void aBadRecordFailsAloneAndItsEarlierVersionStays() {
    admin.put(record("a", "earlier", V));
    JsonNode results =
        admin.post(
            List.of(
                record("a", "later", new float[3]),
                Client.json("{'text':7,'id':'b'}"),
                5,
                record("c", "fine", V)));
    assertThat(Client.strings(results, "status"))
        .containsExactly("failed", "failed", "failed", "created");
    assertThat(results.at("/1/id").asString()).isEqualTo("b");
    assertThat(results.at("/1/error/message").asString()).contains("`documents[1].text`");
    assertThat(admin.find("earlier")).containsExactly("a");
  }

  @Test
  void aMisspeltAclFailsTheWholeCall() {
    assertThat(
            admin
                .call(
                    "POST",
                    "/v1/documents",
                    "{'documents':[{'id':'a','text':'x','vector':[1,0],'acls':[]}]}")
                .error(400, "UNKNOWN_FIELD"))
        .contains("`acl`");
    admin.call("PUT", "/v1/documents/a/content?acls=user:ann", "x").error(400, "UNKNOWN_FIELD");
    assertThat(admin.find("x")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"docs/a b.md", "50%+1?#", "Größe/北京", "a/../b", "..", "x/content"})
  void anyIdCanBeReachedInAUrl(String id) {
    admin.put(record(id, "word", V));
    String path =
        "/v1/documents/" + URLEncoder.encode(id, UTF_8).replace("+", "%20").replace(".", "%2E");
    assertThat(admin.get(path).ok().path("id").asString()).isEqualTo(id);
    admin.call("DELETE", path, null).ok();
    assertThat(admin.find("word")).isEmpty();
  }

  @Test
  void listingGoesThroughEveryDocumentOnce() {
    admin.put(List.of(record("e", "x", V), record("a", "x", V), record("c", "x", V, "user:ann")));
    admin.put(List.of(record("d", "x", V), record("b", "x", V), record("f", "x", V)));
    List<String> ids = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = admin.get("/v1/documents?limit=2&cursor=" + cursor).ok();
      ids.addAll(Client.strings(page.path("documents"), "id"));
      cursor = page.path("next_cursor").stringValue();
    }
    assertThat(ids).containsExactly("a", "b", "d", "e", "f");
  }

  @Test
  void searchOptionsShapeTheHits() {
    admin.put(
        List.of(
            Client.json(
                "{'id':'a','title':'T','metadata':{'n':9007199254740993},'chunks':[{'text':'one','vector':[1,0],'metadata':{'p':1}},{'text':'two','vector':[1,0.1]}]}"),
            record("far", "three", new float[] {-1, 0})));
    assertThat(admin.ids("{'vector':[1,0]}")).containsExactly("a", "a", "far");
    assertThat(admin.ids("{'vector':[1,0],'per_document':1}")).containsExactly("a", "far");
    assertThat(admin.ids("{'vector':[1,0],'min_similarity':0.5}")).containsExactly("a", "a");
    assertThat(admin.ids("{'vector':[1,0],'query':'three','min_similarity':0.5}")).contains("far");
    assertThat(admin.hits("{'vector':[1,0],'filter':{'field':'p','eq':1}}"))
        .singleElement()
        .satisfies(
            hit ->
                assertThat(hit.path("metadata").toString())
                    .isEqualTo("{\"n\":9007199254740993,\"p\":1}"));
    assertThat(admin.hits("{'vector':[1,0],'fields':['text']}").path(0).propertyNames())
        .containsExactly("document_id", "chunk_id", "score", "text");
    JsonNode best =
        admin.hits("{'vector':[1,0],'query':'one','fusion':'rrf','explain':true}").path(0);
    assertThat(best.path("score").asDouble()).isCloseTo(2.0 / 61, within(1e-6));
    assertThat(best.at("/explain/vector").asDouble()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"cosine,aligned,1", "dot,long,10", "l2,near,-0.5"})
  void eachMetricRanksByItsOwnSimilarity(String metric, String best, double similarity) {
    admin
        .call(
            "PUT",
            "/v1/tenants/" + admin.tenant(),
            Map.of("embedding", Map.of("dimensions", 2, "metric", metric)))
        .ok();
    admin.put(
        List.of(
            record("aligned", "", new float[] {3, 0}),
            record("long", "", new float[] {10, 10}),
            record("near", "", new float[] {1, 0.5f})));
    JsonNode hit = admin.hits("{'vector':[1,0]}").path(0);
    assertThat(hit.path("document_id").asString()).isEqualTo(best);
    assertThat(hit.path("similarity").asDouble()).isEqualTo(similarity);
  }

  @Test
  void aTokenForSeveralTenantsMustNameOne() {
    admin.put(record("a", "word", V));
    Client both =
        node.client(
            new LocalTokens.Grant(
                List.of("other", admin.tenant()), Role.READER, null, List.of(), false),
            Duration.ofHours(1));
    assertThat(both.call("POST", "/v1/search", "{'query':'word'}").error(400, "INVALID_REQUEST"))
        .contains("`tenant`");
    assertThat(both.ids(Map.of("query", "word", "tenant", admin.tenant()))).containsExactly("a");
    assertThat(both.ids(Map.of("query", "word", "tenant", "other"))).isEmpty();
  }

  @Test
  void aVectorMayBeSentInBase64() {
    Client own = TestCluster.shared().node().vectorTenant(2);
    own.put(
        List.of(
            Client.record("east", "a").put("vector", "AACAPwAAAAA="),
            Client.record("north", "b", new float[] {0, 1})));
    assertThat(own.ranking("{'vector':'AAAAAAAAgD8='}"))
        .containsExactly("north#0 1.0", "east#0 0.0");
    for (String bad : List.of("not base64", "AACAPwA=", "", "AADAfwAAgD8=")) {
      assertThat(
              own.call("POST", "/v1/search", Map.of("vector", bad)).error(400, "INVALID_REQUEST"))
          .contains("`vector`");
    }
  }
}
