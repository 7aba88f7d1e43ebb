package dev.gannet.index.text;

import com.ibm.icu.text.Normalizer2;
import java.lang.Character.UnicodeScript;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;

/** Removes the differences in writing a word that a reader overlooks. */
final class Folding {
  static final int ASCII = 128;

  /** In other scripts the marks are vowels or tones, which nobody leaves out. */
  private static final Set<UnicodeScript> WITH_OPTIONAL_MARKS =
      EnumSet.of(
          UnicodeScript.LATIN,
          UnicodeScript.GREEK,
          UnicodeScript.CYRILLIC,
          UnicodeScript.ARABIC,
          UnicodeScript.HEBREW);

  private Folding() {}

  static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= ASCII) {
        return false;
      }
    }
    return true;
  }

  static UnicodeScript scriptOf(String word) {
    return word.isEmpty() || word.charAt(0) < ASCII
        ? UnicodeScript.LATIN
        : UnicodeScript.of(word.codePointAt(0));
  }

  /** Also unifies widths, ligatures and the encodings of an accent. */
  static String withoutCase(String word) {
    return isAscii(word)
        ? word.toLowerCase(Locale.ROOT)
        : Normalizer2.getNFKCCasefoldInstance().normalize(word);
  }

  /** The word must be {@link #withoutCase}. */
  static String withoutAccents(String word) {
    return isAscii(word) || !WITH_OPTIONAL_MARKS.contains(scriptOf(word))
        ? word
        : ICUFoldingFilter.NORMALIZER.normalize(word);
  }

  static String plain(String word) {
    return withoutAccents(withoutCase(word));
  }
}
