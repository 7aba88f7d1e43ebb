package dev.gannet.index.text;

import dev.gannet.index.text.Piece.Kind;
import dev.gannet.index.text.Piece.Naming;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Takes a token apart at its loosest joints first, and keeps the whole at each step. So {@code
 * conf/app_name.yaml} is found by itself, {@code app_name.yaml}, {@code app_name}, {@code appName}
 * and {@code name}.
 */
final class Compounds {

  /** From loose to tight. */
  private enum Joint {
    APOSTROPHE("'", "'"),
    PATH("/\\:@", "[/\\\\:@]+"),
    DOT(".", "(?<!\\d)\\.|\\.(?!\\d)"),
    WORD_AFTER_NUMBER("-", "(?<=\\d)-(?=\\p{L}{2})"),
    HYPHEN("-", "-"),
    UNDERSCORE("_", "_+"),
    SYMBOLS("+#", "[+#]+"),
    CASE("", "(?<=\\p{Ll})(?=\\p{Lu})|(?<=[\\p{Lu}\\d])(?=\\p{Lu}\\p{Ll}{2})");

    private final String characters;
    private final Pattern pattern;

    Joint(String characters, String pattern) {
      this.characters = characters;
      this.pattern = Pattern.compile(pattern);
    }

    boolean mayBeOmitted() {
      return this == HYPHEN || this == UNDERSCORE || this == CASE;
    }

    /** Spares most tokens most of the patterns. */
    boolean mayBeIn(String token) {
      if (this == CASE) {
        return token.length() <= LONGEST_CAMEL_CASE;
      }
      for (int i = 0; i < characters.length(); i++) {
        if (token.indexOf(characters.charAt(i)) >= 0) {
          return true;
        }
      }
      return false;
    }
  }

  /** Anything longer is encoded data, whose capitals mean nothing. */
  private static final int LONGEST_CAMEL_CASE = 64;

  /** JavaScript is one word, far more than it is Java or script. */
  private static final float PART_OF_CAMEL_CASE = 0.25f;

  /** A hyphen in prose is a matter of taste, so matching it only breaks ties. */
  private static final float WHOLE_OF_PROSE = 0.1f;

  private static final float WHOLE_OF_NAME = 0.5f;

  private static final Pattern INITIALS = Pattern.compile("\\p{L}(?:\\.\\p{L}){1,8}");
  private static final Pattern VERSION = Pattern.compile("[vV]\\d+\\.[\\d.]+");
  private static final Pattern BETWEEN_DIGITS = Pattern.compile("\\d[-_]+\\d");

  /** 2019, 1,000, 3rd or 30-day. */
  private static final Pattern QUANTITY =
      Pattern.compile("\\d{1,4}|\\d+,.*|\\d[\\d.]*+[-/\\p{L}]+");

  private static final Pattern CAPITALS = Pattern.compile("\\p{Lu}{5,}");

  /** A long number, a symbol, a path, getUser, or HashMapNode. */
  private static final Pattern CODE =
      Pattern.compile(
          "\\d{3}|[_@\\\\.:+#]|/.*/|^\\p{Ll}{2,}+\\p{Lu}\\p{Ll}|\\p{Ll}\\p{Lu}\\p{Ll}++\\p{Lu}");

  private Compounds() {}

  static void add(String token, float share, List<Piece> pieces) {
    if (isPlainWord(token) || StopWords.isEnglish(Folding.withoutCase(token))) {
      pieces.add(new Piece(token, Kind.WORD, share, Naming.NONE));
      return;
    }
    if (INITIALS.matcher(token).matches()) {
      pieces.add(new Piece(token.replace(".", ""), Kind.WORD, share, Naming.NONE));
      return;
    }
    for (Joint joint : Joint.values()) {
      if (joint.mayBeIn(token) && joint.pattern.matcher(token).find()) {
        addCompound(token, joint, pieces);
        return;
      }
    }
    String bare = VERSION.matcher(token).matches() ? token.substring(1) : token.replace(",", "");
    pieces.add(new Piece(bare, hasDigit(bare) ? Kind.VERBATIM : Kind.WORD, share, naming(token)));
  }

  private static void addCompound(String token, Joint joint, List<Piece> pieces) {
    // One letter is an elided article or a possessive; and C++ is not about C.
    int shortest = joint == Joint.APOSTROPHE || joint == Joint.SYMBOLS ? 2 : 1;
    List<String> parts = new ArrayList<>(List.of(joint.pattern.split(token, -1)));
    parts.removeIf(part -> part.length() < shortest);
    if (joint == Joint.APOSTROPHE) {
      (parts.isEmpty() ? List.of(token.replace("'", "")) : parts)
          .forEach(part -> add(part, 1, pieces));
      return;
    }
    if (parts.isEmpty() && joint != Joint.SYMBOLS) {
      return;
    }
    Naming naming = naming(token);
    boolean camelCase = joint == Joint.CASE;
    parts.forEach(part -> add(part, camelCase ? PART_OF_CAMEL_CASE : 1, pieces));
    float ofWhole =
        parts.isEmpty() ? 1 : naming == Naming.WHEN_ALONE ? WHOLE_OF_PROSE : WHOLE_OF_NAME;
    pieces.add(new Piece(token, Kind.WHOLE, ofWhole, naming));
    if (parts.size() > 1 && joint.mayBeOmitted() && !BETWEEN_DIGITS.matcher(token).find()) {
      pieces.add(
          new Piece(String.join("", parts), Kind.JOINED, camelCase ? 1 : ofWhole, Naming.NONE));
    }
  }

  private static Naming naming(String token) {
    if (token.length() > Piece.LONGEST || QUANTITY.matcher(token).matches()) {
      return Naming.WHEN_ALONE;
    }
    if (CODE.matcher(token).find()) {
      return Naming.IDENTIFIER;
    }
    return hasDigit(token) || CAPITALS.matcher(token).matches() ? Naming.NAME : Naming.WHEN_ALONE;
  }

  /** Whether it is one {@link Kind#WORD} as it stands. */
  static boolean isPlainAsciiWord(String token) {
    return token.length() <= Piece.LONGEST && Folding.isAscii(token) && isPlainWord(token);
  }

  private static boolean isPlainWord(String token) {
    for (int i = 0; i < token.length(); i++) {
      char character = token.charAt(i);
      if ((character < Folding.ASCII && !Character.isLetter(character))
          || (i > 0 && Character.isUpperCase(character))) {
        return false;
      }
    }
    return true;
  }

  static boolean hasDigit(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isDigit(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }
}
