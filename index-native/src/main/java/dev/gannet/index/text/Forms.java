package dev.gannet.index.text;

import dev.gannet.core.tenant.Language;
import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The terms that stand for one piece, in passages and queries alike. A first character keeps their
 * kinds apart.
 */
final class Forms {
  private static final String SPELLING = "\1";
  static final String ROOT = "\2";
  private static final String WHOLE = "\3";

  private static final Pattern MINOR_VERSION = Pattern.compile("(\\d+\\.\\d+)\\.[\\d.]+");
  private static final Locale TURKISH = Locale.of("tr");

  private final Piece piece;
  private final Language language;
  private final String written;
  private final String plain;
  private final boolean isWord;

  private Forms(Piece piece, Language language) {
    this.piece = piece;
    this.language = language;
    written =
        Folding.withoutCase(
            language.code().equals(TURKISH.getLanguage())
                ? piece.text().toLowerCase(TURKISH)
                : piece.text());
    plain = Folding.withoutAccents(written);
    isWord =
        piece.kind() == Piece.Kind.WORD
            || (piece.kind() == Piece.Kind.JOINED && !Compounds.hasDigit(plain));
  }

  /** Those of each of the token's pieces. */
  static List<Forms> of(String token, Language language) {
    List<Forms> forms = new ArrayList<>(1);
    Piece.of(token).forEach(piece -> forms.add(new Forms(piece, language)));
    return forms;
  }

  Piece piece() {
    return piece;
  }

  /** Without case. */
  String written() {
    return written;
  }

  /** Without case or accents. */
  String plain() {
    return plain;
  }

  /** Whether English rules could apply to it. */
  boolean isLatinWord() {
    return isWord && Folding.scriptOf(plain) == UnicodeScript.LATIN;
  }

  /** The languages in which it is a stop word. */
  Set<Grammar> stopWordIn() {
    return piece.kind() == Piece.Kind.WORD ? StopWords.languagesOf(written) : Set.of();
  }

  /** Its only term in an English passage. */
  String englishStem() {
    return Grammar.ENGLISH.stem(plain);
  }

  String spelling() {
    return isWord ? SPELLING + plain : piece.kind() == Piece.Kind.WHOLE ? WHOLE + plain : plain;
  }

  /** Accents tell words apart, most of all in Vietnamese, so a query that has them can use them. */
  @Nullable String accentedSpelling() {
    return isWord && !written.equals(plain) ? SPELLING + written : null;
  }

  /** What it shares with its inflections. */
  List<String> roots() {
    if (!isWord || plain.isEmpty()) {
      return List.of();
    }
    List<String> roots = new ArrayList<>(unmarkedRoots());
    roots.replaceAll(ROOT::concat);
    return roots;
  }

  private List<String> unmarkedRoots() {
    if (Tokens.kindOf(plain.codePointAt(0)) == Tokens.Kind.SOUTHEAST_ASIAN) {
      return Unspaced.clusterPairs(plain);
    }
    UnicodeScript script = Folding.scriptOf(plain);
    Grammar named = Grammar.of(language);
    Grammar grammar =
        named != null && named.script() == script ? named : Grammar.commonestIn(script);
    return grammar == null
        ? Roots.of(plain, false)
        : Roots.of(Folding.plain(grammar.stem(written)), true);
  }

  /** The terms that a passage has for it besides its spelling. */
  List<String> otherTerms() {
    List<String> terms = new ArrayList<>(roots());
    String accented = accentedSpelling();
    if (accented != null) {
      terms.add(accented);
    }
    if (isDottedNumber()) {
      Matcher version = MINOR_VERSION.matcher(plain);
      if (version.matches()) {
        terms.add(ROOT + version.group(1));
      }
    }
    return terms;
  }

  /** For 1.2, the term that passages have for 1.2.3. */
  @Nullable String asReleaseSeries() {
    return isDottedNumber() ? ROOT + plain : null;
  }

  private boolean isDottedNumber() {
    return piece.kind() == Piece.Kind.VERBATIM && plain.indexOf('.') > 0;
  }
}
