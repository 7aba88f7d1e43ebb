package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Text through the real model and analyzer, and invariant 10: no text is silently dropped. */
class TextSearchTest {
  private final Client admin = TestCluster.shared().node().textTenant();

  @Test
  void aFactEndingAnUnbrokenParagraphIsFoundByAParaphrase() {
    String filler =
        "the committee reviewed the quarterly logistics schedule without further comment "
            .repeat(500);
    admin.put(
        List.of(
            record(
                "long", filler + "and the lighthouse keeper feeds his parrot with sunflower seeds"),
            record("other", "Interest rates rose again in March.")));
    JsonNode best = admin.hits("{'query':'what does the pet bird eat','mode':'vector'}").path(0);
    assertThat(best.path("text").asString()).endsWith("sunflower seeds");
  }

  @Test
  void everyWordOfADocumentIsSearchableUnderItsHeadings() {
    String words =
        IntStream.range(0, 600).mapToObj(i -> "term" + i).collect(Collectors.joining(" "));
    admin
        .call(
            "PUT",
            "/v1/documents/a/content?filename=a.md",
            ("# Guide\n\n## Setup\n\n" + words).getBytes(UTF_8))
        .ok();
    JsonNode hits = admin.hits("{'query':'setup','mode':'keyword','k':100}");
    assertThat(hits)
        .hasSizeGreaterThan(5)
        .allSatisfy(
            hit ->
                assertThat(hit.path("heading_path").toString()).isEqualTo("[\"Guide\",\"Setup\"]"));
    assertThat(String.join(" ", Client.strings(hits, "text")).split(" ", -1))
        .contains(words.split(" ", -1));
  }

  @Test
  void identifiersSymbolsAndUnspacedScriptsFindTheirOwnDocument() {
    List<JsonNode> records =
        new ArrayList<>(
            List.of(
                record("C", "A guide to C programming"),
                record("C++", "A guide to C++ programming"),
                record("C#", "A guide to C# programming"),
                record("北京", "我明天去北京开会"),
                record("東京", "来週は東京で働きます"),
                record("cafe", "Un CAFÉ noir")));
    IntStream.range(1000, 2000)
        .forEach(code -> records.add(record("ERR-" + code, "Error ERR-" + code + " occurred")));
    admin.put(records);
    for (String mode : List.of("keyword", "hybrid")) {
      for (String query :
          List.of("C", "C++", "C#", "北京", "東京", "cafe", "ERR-1234", "ERR-1001", "ERR-1999")) {
        assertThat(admin.ids(Map.of("query", query, "mode", mode))).as(mode).startsWith(query);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"unclosed",
        "a AND (b OR",
        "title:* [x TO",
        "🐦",
        "the of and",
        "\\",
        "\0",
        "\ud83d",
        "?"
      })
  void aQueryIsNeverSyntax(String query) {
    admin.put(record("a", "Some text."));
    assertThat(admin.ids(Map.of("query", query))).containsExactly("a");
  }

  @Test
  void theLongestQueryIsAnswered() {
    admin.put(record("a", "term7"));
    assertThat(
            admin.ids(
                Map.of(
                    "query",
                    IntStream.range(0, 7000)
                        .mapToObj(i -> "term" + i)
                        .collect(Collectors.joining(" ")))))
        .containsExactly("a");
  }
}
