package dev.gannet.index.text;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.lang.UScript;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts text into tokens: a word with all that is joined to it ({@code src/Main.java}, {@code C++}),
 * a run of an unspaced script, or an emoji. Unicode's word breaking would lose the joints, and
 * leave Korean particles on a Latin word.
 */
final class Tokens {

  /** How a character joins its neighbours. */
  enum Kind {
    SPACED,
    /** Chinese, Japanese and Korean. */
    IDEOGRAPHIC,
    /** Thai, Lao, Khmer, Burmese and their relatives. */
    SOUTHEAST_ASIAN,
    EMOJI,
    /** Belongs to the character before it. */
    MARK,
    GAP
  }

  private static final String JOINTS = "-./\\:@'";
  private static final List<String> LONG_JOINTS = List.of("://", "::", ":\\", "/.");
  private static final int FULL_WIDTH_OFFSET = '！' - '!';
  private static final char ZERO_WIDTH_SPACE = 0x200B;
  private static final char ZERO_WIDTH_NON_JOINER = 0x200C;

  private final String text;
  private int at;

  private Tokens(String text) {
    this.text = Folding.isAscii(text) ? text : withAsciiSymbols(text);
  }

  static List<String> of(String text) {
    return new Tokens(text).scan();
  }

  static boolean isUnspaced(String token) {
    Kind kind = kindOf(token.codePointAt(0));
    return kind == Kind.IDEOGRAPHIC || kind == Kind.SOUTHEAST_ASIAN;
  }

  static Kind kindOf(int character) {
    if (character < Folding.ASCII) {
      return Character.isLetterOrDigit(character) || character == '_' ? Kind.SPACED : Kind.GAP;
    }
    int type = Character.getType(character);
    if (type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK
        || (type == Character.FORMAT
            && character != ZERO_WIDTH_SPACE
            && character != ZERO_WIDTH_NON_JOINER)) {
      return Kind.MARK;
    }
    if (!Character.isAlphabetic(character)) {
      return Character.isExtendedPictographic(character) ? Kind.EMOJI : Kind.GAP;
    }
    if (Character.isIdeographic(character)
        || UScript.hasScript(character, UScript.HIRAGANA)
        || UScript.hasScript(character, UScript.KATAKANA)
        || UScript.hasScript(character, UScript.HANGUL)
        || UScript.getScript(character) == UScript.HAN
        || UScript.getScript(character) == UScript.YI) {
      return Kind.IDEOGRAPHIC;
    }
    return UCharacter.getIntPropertyValue(character, UProperty.LINE_BREAK)
            == UCharacter.LineBreak.COMPLEX_CONTEXT
        ? Kind.SOUTHEAST_ASIAN
        : Kind.SPACED;
  }

  /** An identifier is the same in full-width characters, other digits or typeset punctuation. */
  private static String withAsciiSymbols(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      char character = characters[i];
      if (character == '’' || character == 'ʼ') {
        characters[i] = '\'';
      } else if (character == '‐' || character == '‑') {
        characters[i] = '-';
      } else if (character >= '！' && character <= '～' && character != '，' && character != '：') {
        characters[i] = (char) (character - FULL_WIDTH_OFFSET);
      } else if (character >= '₀' && character <= '₉') {
        characters[i] = Character.forDigit(character - '₀', 10);
      } else if (Character.isDigit(character)) {
        characters[i] = Character.forDigit(Character.digit(character, 10), 10);
      }
    }
    return new String(characters);
  }

  private List<String> scan() {
    List<String> tokens = new ArrayList<>();
    while (at < text.length()) {
      int start = at;
      Kind kind = startsDottedName() ? Kind.SPACED : kindAt(at);
      step();
      switch (kind) {
        case GAP, MARK -> {
          continue;
        }
        case SPACED -> skipJoinedWords();
        case IDEOGRAPHIC, SOUTHEAST_ASIAN -> skipRun(kind);
        case EMOJI -> {}
      }
      tokens.add(text.substring(start, at));
    }
    return tokens;
  }

  private void skipJoinedWords() {
    int joint;
    do {
      skipRun(Kind.SPACED);
      joint = jointLength();
      at += joint;
    } while (joint > 0);
    if (charAt(at) != ' ' && Character.isLetter(charAt(at - 1))) {
      at += symbolsLength();
    }
  }

  private void skipRun(Kind kind) {
    for (Kind next = kindAt(at); next == kind || next == Kind.MARK; next = kindAt(at)) {
      step();
    }
  }

  private int jointLength() {
    if (JOINTS.indexOf(charAt(at)) < 0) {
      return separatesThousands() ? 1 : 0;
    }
    if (kindAt(at + 1) == Kind.SPACED) {
      return 1;
    }
    for (String joint : LONG_JOINTS) {
      if (text.startsWith(joint, at) && kindAt(at + joint.length()) == Kind.SPACED) {
        return joint.length();
      }
    }
    return 0;
  }

  private boolean separatesThousands() {
    return charAt(at) == ','
        && isDigit(at - 1)
        && isDigit(at + 1)
        && isDigit(at + 2)
        && isDigit(at + 3)
        && !isDigit(at + 4);
  }

  /** The end of a name such as C++ or F#. */
  private int symbolsLength() {
    if (text.startsWith("++", at)) {
      return isLetter(at + 2) ? 0 : 2;
    }
    return charAt(at) == '#' && !isLetter(at - 2) && !isLetter(at + 1) ? 1 : 0;
  }

  /** A name such as .NET or .gitignore. */
  private boolean startsDottedName() {
    return charAt(at) == '.' && isLetter(at + 1) && charAt(at - 1) != '.' && charAt(at - 1) != ')';
  }

  private boolean isLetter(int index) {
    return Character.isLetter(charAt(index)) && kindAt(index) == Kind.SPACED;
  }

  private boolean isDigit(int index) {
    return Character.isDigit(charAt(index));
  }

  private char charAt(int index) {
    return index >= 0 && index < text.length() ? text.charAt(index) : ' ';
  }

  private Kind kindAt(int index) {
    return index < text.length() ? kindOf(text.codePointAt(index)) : Kind.GAP;
  }

  private void step() {
    at += Character.charCount(text.codePointAt(at));
  }
}
