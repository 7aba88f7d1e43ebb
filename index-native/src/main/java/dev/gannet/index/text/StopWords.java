package dev.gannet.index.text;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.analysis.CharArraySet;

/** The commonest words of each {@link Grammar}. All are in lower case. */
public final class StopWords {
  private static final CharArraySet ENGLISH = Grammar.ENGLISH.loadStopWords();
  private static final Map<String, Set<Grammar>> LANGUAGES = new HashMap<>();

  static {
    for (Grammar grammar : Grammar.values()) {
      for (Object word : grammar.loadStopWords()) {
        LANGUAGES
            .computeIfAbsent(new String((char[]) word), _ -> EnumSet.noneOf(Grammar.class))
            .add(grammar);
      }
    }
  }

  private StopWords() {}

  public static CharArraySet english() {
    return ENGLISH;
  }

  static boolean isEnglish(String word) {
    return ENGLISH.contains(word);
  }

  static Set<Grammar> languagesOf(String word) {
    return LANGUAGES.getOrDefault(word, Set.of());
  }
}
