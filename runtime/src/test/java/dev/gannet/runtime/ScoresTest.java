package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Invariant 6: scores are stable and betray nothing. */
class ScoresTest {
  private static final int DIMENSIONS = 8;
  private final Node node = TestCluster.shared().node();
  private final Random random = new Random(6);
  private final Client admin = node.vectorTenant(DIMENSIONS);
  private final Map<String, Object> search =
      Map.of("query", "w1 w2 w30", "vector", vector(), "exact", true, "k", 40);

  private float[] vector() {
    return Client.randomVector(random, DIMENSIONS);
  }

  private List<JsonNode> corpus(String prefix, int size) {
    return IntStream.range(0, size)
        .<JsonNode>mapToObj(
            i ->
                record(
                    prefix + i,
                    random
                        .ints(3 + random.nextInt(20), 0, 40)
                        .mapToObj(word -> "w" + word)
                        .collect(Collectors.joining(" ")),
                    vector()))
        .toList();
  }

  @Test
  void oneSegmentAndManyGiveTheSameRanking() throws Exception {
    List<JsonNode> corpus = corpus("d", 4000);
    admin.put(corpus);
    Client split = node.vectorTenant(DIMENSIONS);
    split.put(corpus("gone", 30));
    for (int size = 2048, from = 0;
        from < corpus.size();
        from += size, size = Math.max(8, size / 2)) {
      split.put(corpus.subList(from, Math.min(corpus.size(), from + size)));
    }
    IntStream.range(0, 30).forEach(i -> split.delete("gone" + i));
    assertThat(TestCluster.shared().liveSegments(split.tenant())).hasSizeGreaterThan(3);
    assertThat(split.ranking(search)).hasSize(40).isEqualTo(admin.ranking(search));
    split.compact();
    assertThat(split.ranking(search)).isEqualTo(admin.ranking(search));
  }

  @Test
  void anotherTenantsDocumentsChangeNothing() {
    admin.put(corpus("d", 100));
    List<String> before = admin.ranking(search);
    node.vectorTenant(DIMENSIONS).put(corpus("d", 10_000));
    assertThat(admin.ranking(search)).isEqualTo(before);
  }

  @Test
  void aScoreCannotConfirmAWordInAHiddenDocument() {
    admin.put(corpus("d", 100));
    admin.put(
        List.of(
            record("probe1", "merger", vector()),
            record("probe2", "layoffs", vector()),
            record("secret", "merger", vector(), "user:ann")));
    assertThat(admin.hits("{'query':'merger'}").at("/0/score"))
        .isEqualTo(admin.hits("{'query':'layoffs'}").at("/0/score"));
  }

  @Test
  void tiesKeepTheOrderOfIdsThroughCompactionAndRestart() {
    float[] same = vector();
    for (String id : List.of("c", "a", "e", "b", "d")) {
      admin.put(record(id, "w1", same));
    }
    for (int repeat = 0; repeat < 50; repeat++) {
      assertThat(admin.ids(search)).containsExactly("a", "b", "c", "d", "e");
    }
    admin.compact();
    try (Node restarted = TestCluster.shared().start(Map.of())) {
      assertThat(admin.on(restarted).ids(search)).containsExactly("a", "b", "c", "d", "e");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"keyword", "vector", "hybrid"})
  void pagesNeitherOverlapNorSkip(String mode) {
    admin.put(corpus("d", 1500));
    Map<String, Object> page =
        new HashMap<>(Map.of("query", "w1 w2", "vector", vector(), "mode", mode, "k", 210));
    List<String> whole = admin.ranking(page);
    List<String> paged = new ArrayList<>();
    for (int offset = 0; offset < 210; offset += 7) {
      page.putAll(Map.of("k", 7, "offset", offset));
      paged.addAll(admin.ranking(page));
    }
    assertThat(paged).hasSize(210).doesNotHaveDuplicates().isEqualTo(whole);
  }

  @Test
  void aSmallSegmentThatHoldsAllOfTheNearestGivesThemAll() {
    admin.put(corpus("d", 5000));
    float[] query = vector();
    admin.put(
        IntStream.range(0, 60)
            .mapToObj(
                i -> {
                  float[] close = query.clone();
                  close[i % DIMENSIONS] += 1e-3f * (i + 1);
                  return record("close" + i, "w1", close);
                })
            .toList());
    assertThat(admin.ids(Map.of("vector", query, "k", 50)))
        .hasSize(50)
        .allMatch(id -> id.startsWith("close"));
  }
}
