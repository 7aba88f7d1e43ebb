package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plays seeded random histories against the engine and against a map, and compares what each reader
 * gets.
 */
class RandomHistoryTest {
  private static final int DIMENSIONS = 4;
  private static final List<String> USERS = List.of("ann", "bob", "eve");
  private static final List<String> PRINCIPALS =
      List.of("everyone", "user:ann", "user:bob", "group:red", "group:blue");

  private record Part(String text, float[] vector) {}

  private record Entry(List<Part> parts, List<List<String>> acl, int year) {}

  private final Map<String, Entry> documents = new TreeMap<>();
  private final Map<String, List<String>> groups = new HashMap<>();
  private Random random;
  private Client admin;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void theEngineAgreesWithTheModelAfterEveryStep(long seed) {
    random = new Random(seed);
    admin = TestCluster.shared().start(Map.of()).vectorTenant(DIMENSIONS);
    try {
      for (int step = 0; step < 200; step++) {
        act();
        check("seed " + seed + ", step " + step);
      }
    } finally {
      admin.node().close();
    }
  }

  private void act() {
    String id = randomId();
    int choice = random.nextInt(100);
    if (choice < 40) {
      admin.put(Stream.generate(this::randomRecord).limit(1 + random.nextInt(6)).toList());
    } else if (choice < 55) {
      assertThat(admin.call("DELETE", "/v1/documents/" + id, null).status())
          .isEqualTo(documents.remove(id) == null ? 404 : 200);
    } else if (choice < 72) {
      List<List<String>> acl = randomAcl();
      patch(id, Map.of("acl", acl), old -> new Entry(old.parts, acl, old.year));
    } else if (choice < 82) {
      int year = random.nextInt(10);
      patch(
          id, Map.of("metadata", Map.of("year", year)), old -> new Entry(old.parts, old.acl, year));
    } else if (choice < 90) {
      String group = random.nextBoolean() ? "red" : "blue";
      groups.put("group:" + group, randomPrincipals());
      admin
          .call("PUT", "/v1/groups/" + group, Map.of("members", groups.get("group:" + group)))
          .ok();
    } else if (choice < 96) {
      admin.compact();
    } else {
      admin.node().close();
      admin = admin.on(TestCluster.shared().start(Map.of()));
    }
  }

  private void patch(String id, Object body, UnaryOperator<Entry> change) {
    assertThat(admin.call("PATCH", "/v1/documents/" + id, body).status())
        .isEqualTo(
            documents.computeIfPresent(id, (_, old) -> change.apply(old)) == null ? 404 : 200);
  }

  private ObjectNode randomRecord() {
    String id = randomId();
    Entry old = documents.get(id);
    List<Part> parts =
        old != null && random.nextInt(4) == 0
            ? old.parts
            : Stream.generate(
                    () ->
                        new Part(
                            randomWord() + " " + randomWord(),
                            Client.randomVector(
                                new Random(random.nextInt(60) * 7919L), DIMENSIONS)))
                .limit(random.nextInt(4))
                .toList();
    boolean givesAcl = random.nextBoolean();
    Entry entry =
        new Entry(
            parts,
            givesAcl ? randomAcl() : old != null ? old.acl : List.of(List.of("everyone")),
            random.nextInt(10));
    documents.put(id, entry);
    ObjectNode record =
        Json.MAPPER
            .createObjectNode()
            .put("id", id)
            .putPOJO("metadata", Map.of("year", entry.year))
            .putPOJO(
                "chunks",
                parts.stream()
                    .map(part -> Map.of("text", part.text, "vector", part.vector))
                    .toList());
    return givesAcl ? record.putPOJO("acl", entry.acl) : record;
  }

  private void check(String place) {
    String user = USERS.get(random.nextInt(USERS.size()));
    Client reader = admin.reader(user);
    String word = randomWord();
    int leastYear = random.nextBoolean() ? 0 : random.nextInt(10);
    List<String> readable = new ArrayList<>();
    Map<String, Part> visible = new TreeMap<>();
    documents.forEach(
        (id, entry) -> {
          if (entry.acl.stream()
              .allMatch(clause -> clause.stream().anyMatch(principalsOf(user)::contains))) {
            readable.add(id);
            for (int i = 0; i < entry.parts.size() && entry.year >= leastYear; i++) {
              visible.put(id + "#" + i, entry.parts.get(i));
            }
          }
        });
    Map<String, Object> search =
        new HashMap<>(Map.of("query", word, "vector", new float[] {1, 0, 0, 0}, "k", 500));
    if (leastYear > 0) {
      search.put("filter", Map.of("field", "year", "gte", leastYear));
    }
    assertThat(Client.strings(reader.get("/v1/documents").ok().path("documents"), "id"))
        .as(place)
        .isEqualTo(readable);
    assertThat(
            reader
                .hits(search)
                .valueStream()
                .map(hit -> hit.path("chunk_id").asString() + hit.path("text").asString()))
        .as(place)
        .containsExactlyInAnyOrderElementsOf(
            visible.keySet().stream().map(chunk -> chunk + visible.get(chunk).text).toList());
    search.put("mode", "keyword");
    assertThat(Client.strings(reader.hits(search), "chunk_id"))
        .as(place)
        .containsExactlyInAnyOrderElementsOf(
            visible.keySet().stream()
                .filter(chunk -> visible.get(chunk).text.contains(word))
                .toList());
    search.putAll(Map.of("mode", "vector", "k", 5));
    assertThat(Client.strings(reader.hits(search), "chunk_id"))
        .as(place)
        .isEqualTo(
            visible.keySet().stream()
                .sorted(
                    Comparator.comparingDouble(
                        chunk -> -cosineToFirstAxis(visible.get(chunk).vector)))
                .limit(5)
                .toList());
  }

  private Set<String> principalsOf(String user) {
    Set<String> names = new HashSet<>(Set.of("everyone", "user:" + user));
    for (int round = 0; round < groups.size(); round++) {
      groups.forEach(
          (group, members) -> {
            if (members.stream().anyMatch(names::contains)) {
              names.add(group);
            }
          });
    }
    return names;
  }

  private static double cosineToFirstAxis(float[] vector) {
    return vector[0]
        / Math.sqrt(
            IntStream.range(0, vector.length).mapToDouble(i -> vector[i] * vector[i]).sum());
  }

  private String randomId() {
    return "d" + (10 + random.nextInt(30));
  }

  private String randomWord() {
    return "w" + random.nextInt(8);
  }

  private List<List<String>> randomAcl() {
    return Stream.generate(this::randomPrincipals).limit(1 + random.nextInt(2)).toList();
  }

  private List<String> randomPrincipals() {
    return PRINCIPALS.stream().filter(_ -> random.nextInt(3) == 0).toList();
  }
}
