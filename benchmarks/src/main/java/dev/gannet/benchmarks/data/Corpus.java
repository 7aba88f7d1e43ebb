package dev.gannet.benchmarks.data;

import dev.gannet.core.access.Principals;
import dev.gannet.core.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Documents and queries, each a text with a vector. Every document may be read by one of a thousand
 * groups, and by {@link #STAFF}.
 */
public record Corpus(List<String> texts, List<String> queries, Vectors vectors) {
  public static final String STAFF = "staff";
  private static final int GROUPS = 1000;

  /** Someone who searches. */
  public record Reader(String name, List<String> groups) {
    public static final Reader ALL = new Reader("all visible", List.of(STAFF));
    public static final Reader SOME = new Reader("5% visible", groups(50, 0));
    public static final Reader OF_MANY_GROUPS =
        new Reader("5,000 groups, half visible", groups(500, 4500));

    private static List<String> groups(int withDocuments, int others) {
      return IntStream.concat(
              IntStream.range(0, withDocuments), IntStream.range(GROUPS, GROUPS + others))
          .mapToObj(group -> "g" + group)
          .toList();
    }

    public IntPredicate visible() {
      Set<String> held = Set.copyOf(groups);
      return document -> held.contains(STAFF) || held.contains(group(document));
    }
  }

  public static String group(int document) {
    return "g" + new SplittableRandom(document).nextInt(GROUPS);
  }

  public int size() {
    return texts.size();
  }

  public Corpus first(int documents) {
    return new Corpus(
        texts.subList(0, Math.min(documents, size())),
        queries,
        vectors.first(documents, queries.size()));
  }

  /** Cuts each query to some of its plain words, taken at random. */
  public Corpus withQueriesOf(int words) {
    Random random = new Random(1);
    List<String> shortened = new ArrayList<>();
    for (String query : queries) {
      List<String> plain =
          new ArrayList<>(
              Pattern.compile("\\b\\p{L}{2,}\\b")
                  .matcher(query)
                  .results()
                  .map(MatchResult::group)
                  .toList());
      Collections.shuffle(plain, random);
      shortened.add(
          plain.isEmpty()
              ? query
              : String.join(" ", plain.subList(0, Math.min(words, plain.size()))));
    }
    return new Corpus(texts, shortened, vectors);
  }

  /** The document as Gannet takes it, under the given id. */
  public ObjectNode record(int document, int id) {
    return Json.MAPPER
        .createObjectNode()
        .put("id", Integer.toString(id))
        .put("text", texts.get(document))
        .putPOJO("acl", acl(document))
        .putPOJO("vector", vectors.base()[document]);
  }

  public static List<String> acl(int document) {
    return principals(List.of(group(document), STAFF));
  }

  public static List<String> principals(List<String> groups) {
    return groups.stream().map(Principals::group).toList();
  }
}
