package dev.gannet.index.text;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;

/**
 * What the forms of a word are likely to share, in any language: its first letters, without an
 * ending. Cutting words short does about as well as a stemmer for most alphabetic languages.
 */
final class Roots {
  // One root suits short words, and the other tells long words apart.
  private static final int SHORT_ROOT = 4;
  private static final int LONG_ROOT = 6;

  private static final int SHORTEST = 3;

  /** The letters that endings are mostly made of, in Latin, Cyrillic, Greek and Hebrew. */
  private static final String ENDINGS = "aeiouynrs" + "аеиоуыэюяіїєь" + "αεηιουωνσ" + "הוימת";

  /** Hebrew and Arabic write their articles, conjunctions and prepositions as first letters. */
  private static final String PREFIXES = "ובהכלמש" + "وفبكل";

  private static final int MOST_PREFIXES = 3;
  private static final String HEBREW_FINALS = "ךםןףץ";

  private Roots() {}

  /** The stem has no case or accents, and is one of its own roots if a stemmer made it. */
  static List<String> of(String stem, boolean stemmed) {
    List<String> roots = new ArrayList<>(2);
    if (stemmed) {
      roots.add(stem);
    }
    addNew(roots, shorten(stem, SHORT_ROOT));
    addNew(roots, shorten(stem, LONG_ROOT));
    for (int prefixes = 1;
        prefixes <= Math.min(MOST_PREFIXES, stem.length() - SHORTEST)
            && PREFIXES.indexOf(stem.charAt(prefixes - 1)) >= 0;
        prefixes++) {
      addNew(roots, shorten(stem.substring(prefixes), LONG_ROOT));
    }
    return roots;
  }

  private static void addNew(List<String> roots, String root) {
    if (!roots.contains(root)) {
      roots.add(root);
    }
  }

  private static String shorten(String word, int length) {
    boolean latin = Folding.scriptOf(word) == UnicodeScript.LATIN;
    StringBuilder root = new StringBuilder();
    char previous = ' ';
    for (int i = 0; i < word.length() && root.length() < length; i++) {
      char letter = word.charAt(i);
      // Inflection doubles letters (kat, katten), and ue is how ü is typed without the dots.
      if (!latin || (letter != previous && !(letter == 'e' && "aou".indexOf(previous) >= 0))) {
        // Each final form comes just before its letter.
        root.append(HEBREW_FINALS.indexOf(letter) >= 0 ? (char) (letter + 1) : letter);
      }
      previous = letter;
    }
    // The first syllable is never an ending.
    int kept = latin ? Math.max(SHORTEST, firstVowel(root) + 2) : SHORTEST;
    while (root.length() > kept && isEnding(root.charAt(root.length() - 1))) {
      root.setLength(root.length() - 1);
    }
    return root.toString();
  }

  private static int firstVowel(CharSequence word) {
    int at = 0;
    while (at < word.length() && "aeiouy".indexOf(word.charAt(at)) < 0) {
      at++;
    }
    return at;
  }

  private static boolean isEnding(char letter) {
    return ENDINGS.indexOf(letter) >= 0 || Tokens.kindOf(letter) == Tokens.Kind.MARK;
  }
}
