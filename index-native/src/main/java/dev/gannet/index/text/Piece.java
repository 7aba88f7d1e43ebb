package dev.gannet.index.text;

import java.util.ArrayList;
import java.util.List;

/**
 * A token, or a part of one, that can match by itself.
 *
 * @param share its weight in a query, where a word on its own has 1
 */
record Piece(String text, Kind kind, float share, Naming naming) {
  /** In characters; the rest of a longer piece is ignored. */
  static final int LONGEST = 255;

  /** What a piece is, which decides its terms. */
  enum Kind {
    /** Only letters, so it may be inflected. */
    WORD,
    /** The parts of a compound run together, as in {@code wifi}; it adds nothing to the length. */
    JOINED,
    /** A compound with its joints. */
    WHOLE,
    /** A number, a code, an ideograph or an emoji. */
    VERBATIM,
    /** Two ideographs, which add nothing to the length. */
    PAIR
  }

  /** Whether someone who searches for a piece means exactly that. */
  enum Naming {
    NONE,
    /** It could be prose, such as {@code follow-up} or {@code iPhone}. */
    WHEN_ALONE,
    /** It is used like a word, and may have other spellings: {@code CD4}, {@code EPERM}. */
    NAME,
    IDENTIFIER
  }

  Piece {
    text = text.length() > LONGEST ? text.substring(0, LONGEST) : text;
  }

  Piece(String text, Kind kind) {
    this(text, kind, 1, Naming.NONE);
  }

  static List<Piece> of(String token) {
    List<Piece> pieces = new ArrayList<>(1);
    switch (Tokens.kindOf(token.codePointAt(0))) {
      case IDEOGRAPHIC -> Unspaced.addCharactersAndPairs(token, pieces);
      case SOUTHEAST_ASIAN -> Unspaced.addDictionaryWords(token, pieces);
      case EMOJI -> pieces.add(new Piece(token, Kind.VERBATIM));
      case SPACED, MARK, GAP -> Compounds.add(token, 1, pieces);
    }
    return pieces;
  }

  boolean addsLength() {
    return kind != Kind.JOINED && kind != Kind.PAIR;
  }
}
