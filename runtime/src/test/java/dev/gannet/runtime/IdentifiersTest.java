package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Identifiers are found whole and by parts, even when the vectors point elsewhere. */
class IdentifiersTest {
  private static final float[] NEAR = {1, 0};
  private static final float[] FAR = {-1, 0};
  private static final String QUESTION = "why does the nightly upload fail with ERR-1234 again";

  private final Client admin = TestCluster.shared().node().vectorTenant(2);
  private final Random random = new Random(5);

  private static Map<String, Object> search(String query, String mode) {
    return new HashMap<>(Map.of("query", query, "mode", mode, "vector", NEAR));
  }

  /** Neighbours of ERR-1234 that have every other word of the question, and nearer vectors. */
  private void putNeighbours() {
    admin.put(
        IntStream.range(1000, 2000)
            .filter(code -> code != 1234)
            .mapToObj(
                code ->
                    record(
                        "ERR-" + code,
                        "ERR-"
                            + code
                            + (code % 10 == 0 ? ": the nightly upload fails" : " occurred"),
                        new float[] {1, random.nextFloat()}))
            .toList());
  }

  private static JsonNode holder(String id, String... acl) {
    return record(id, "filler ".repeat(300) + "(see ERR-1234).", FAR, acl);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "C C++ C# F# Objective-C",
        "1.2 1.2.3 1.2.4 1.2.30 11.2.3 3.2.1",
        "user_id userId user-id id_user user",
        ".NET NET",
        "ann@example.com ann@example.org bob@example.com",
        "src/app/main.py src/lib/main.py app/src/main.py",
        "CVE-2021-44228 CVE-2021-4422 CVE-2022-44228",
        "EACCES ENOENT 0x8007 0x8008 40413 40414"
      })
  void eachOfSimilarNamesRanksItsOwnPassageFirst(String names) {
    List<String> all = List.of(names.split(" ", -1));
    admin.put(all.stream().map(name -> record(name, "A note on " + name + ".", NEAR)).toList());
    for (String name : all) {
      assertThat(admin.ids(search(name, "keyword"))).startsWith(name);
      assertThat(admin.ids(search(name, "hybrid"))).startsWith(name);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "max_retry_count, retries",
    "max_retry_count, maxRetryCount",
    "parseHTTPResponse, http",
    "PostgreSQL, postgresql",
    "wi-fi, WiFi",
    "U.S.A., usa",
    "/etc/app/config.yaml, config.yaml",
    "ann.lee@example.com, lee",
    "log4j-2.17.1.jar, v2.17.1",
    "v2.17.1, 2.17",
    "ASP.NET, .net",
    "C/C++, c++",
    "'12,000', 12000",
    "ERR-1234, err1234",
    "错误ＥＲＲ－１２３４发生, ERR-1234"
  })
  void aNameIsFoundByAPartOrAnotherSpelling(String name, String query) {
    admin.put(
        List.of(record("a", "See " + name + " here", NEAR), record("b", "See 17 here", NEAR)));
    assertThat(admin.find(query)).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"keyword,zscore", "hybrid,zscore", "hybrid,rrf"})
  void theHoldersOfAnIdentifierComeFirstOnStablePages(String mode, String fusion) {
    putNeighbours();
    admin.put(List.of(holder("a"), holder("hidden", "user:ann")));
    admin.put(record("b", "branch fix/ERR-1234-retry " + "filler ".repeat(400), FAR));
    Map<String, Object> request = search(QUESTION, mode);
    request.putAll(Map.of("fusion", fusion, "k", 150));
    assertThat(admin.ids(request)).startsWith("a", "b").doesNotContain("hidden");
    assertThat(admin.hits(request).valueStream().map(hit -> hit.path("score").asDouble()).toList())
        .isSortedAccordingTo(Comparator.reverseOrder());

    List<String> whole = admin.ranking(request);
    admin.compact();
    List<String> paged = new ArrayList<>();
    for (int offset = 0; offset < 150; offset += (offset < 6 ? 1 : 24)) {
      request.putAll(Map.of("k", offset < 6 ? 1 : 24, "offset", offset));
      paged.addAll(admin.ranking(request));
    }
    assertThat(paged).isEqualTo(whole);
  }

  @Test
  void aFilterStillAppliesToHolders() {
    admin.put(List.of(holder("a"), holder("b")));
    Map<String, Object> request = search("ERR-1234", "hybrid");
    request.put("filter", Map.of("field", "document_id", "eq", "b"));
    assertThat(admin.ids(request)).containsExactly("b");
  }

  @Test
  void aWidespreadNameDecidesOnlyAQueryOfNothingElseAndOnlyIfTheReaderSeesItSpread() {
    putNeighbours();
    admin.put(List.of(holder("a")));
    admin.put(IntStream.range(0, 60).mapToObj(i -> holder("more" + i, "user:ann")).toList());
    assertThat(admin.ids(search(QUESTION, "hybrid"))).startsWith("a");

    Client ann = admin.reader("ann");
    assertThat(ann.ids(search(QUESTION, "hybrid"))).allMatch(id -> id.startsWith("ERR-"));
    Map<String, Object> alone = search("what is ERR-1234?", "hybrid");
    alone.put("k", 61);
    assertThat(ann.ids(alone)).hasSize(61).noneMatch(id -> id.startsWith("ERR-"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"iPhone", "follow-up", "2019", "30-day", "and/or"})
  void aWordOfProseDoesNotOverruleTheRestOfTheQuery(String word) {
    admin.put(
        List.of(
            record("answer", "reset a forgotten password", NEAR),
            record("mention", "filler ".repeat(50) + word, FAR)));
    assertThat(admin.ids(search("reset forgotten password " + word, "hybrid")))
        .startsWith("answer");
  }
}
