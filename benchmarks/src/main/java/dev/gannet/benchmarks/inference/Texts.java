package dev.gannet.benchmarks.inference;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Queries of 3 to 16 words and passages of 40 to 140, cut from running text. Query i goes with
 * passage i.
 */
record Texts(List<String> queries, List<String> passages) {
  private static final int COUNT = 8192;
  private static final int LONGEST_PASSAGE = 140;

  static Texts cutFrom(String text) throws IOException {
    List<String> words = List.of(text.strip().split("\\s+", -1));
    if (words.size() <= LONGEST_PASSAGE) {
      throw new IOException("the text must have more than " + LONGEST_PASSAGE + " words");
    }
    Random random = new Random(1);
    Texts texts = new Texts(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < COUNT; i++) {
      int from = random.nextInt(words.size() - LONGEST_PASSAGE);
      int near = from + random.nextInt(LONGEST_PASSAGE - 16);
      texts.passages.add(
          String.join(" ", words.subList(from, from + random.nextInt(40, LONGEST_PASSAGE + 1))));
      texts.queries.add(String.join(" ", words.subList(near, near + random.nextInt(3, 17))));
    }
    return texts;
  }

  String query(int number) {
    return queries.get(number % queries.size());
  }

  String passage(int number) {
    return passages.get(number % passages.size());
  }
}
