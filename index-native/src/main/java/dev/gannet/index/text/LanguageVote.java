package dev.gannet.index.text;

import dev.gannet.core.tenant.Language;
import java.util.List;
import java.util.Set;

/** Judges whether a passage's Latin words are English, by its stop words and accents. */
final class LanguageVote {
  /** How far English must lead in a tenant that names another language. */
  private static final int CLEAR_LEAD = 3;

  /** Stop words elsewhere, but everyday words in English. */
  private static final Set<String> ALSO_ENGLISH =
      Set.of(
          ("also ant bat car care come data dog door end era etc face go hat ill just man men met"
               + " min mine need net non parts per plus pro sale sea see sit son sub ten tip us via"
               + " want war will")
              .split(" ", -1));

  private static final int GRAMMARS = Grammar.values().length;

  private final int[] stopWords = new int[GRAMMARS];
  private int english;
  private int mostOfAnother;
  private int accented;

  /** Counts a token, unless it is a compound: {@code example.com} belongs to no language. */
  void count(List<Forms> token) {
    for (Forms forms : token) {
      if (forms.piece().kind() == Piece.Kind.WHOLE) {
        return;
      }
    }
    for (Forms forms : token) {
      if (forms.isLatinWord()) {
        accented += forms.accentedSpelling() == null ? 0 : 1;
        count(forms.written());
      }
    }
  }

  /** The word is in lower case. A single letter is as likely to be a variable. */
  @SuppressWarnings("EnumOrdinal") // Only an index into the counts.
  void count(String word) {
    Set<Grammar> languages = StopWords.languagesOf(word);
    if (languages.isEmpty() || word.length() == 1 || ALSO_ENGLISH.contains(word)) {
      return;
    }
    for (Grammar grammar : languages) {
      if (grammar == Grammar.ENGLISH) {
        english++;
      } else {
        mostOfAnother = Math.max(mostOfAnother, ++stopWords[grammar.ordinal()]);
      }
    }
  }

  boolean isForEnglish(Language language) {
    int lead = english - mostOfAnother - accented;
    return language.equals(Language.ENGLISH)
        || lead >= (language.equals(Language.AUTO) ? 0 : CLEAR_LEAD);
  }
}
