package dev.gannet.core.chunk;

/** How natural it is to cut a section just before a token, from worst to best. */
enum Boundary {
  INSIDE_WORD,
  PUNCTUATION,
  WORD,
  LINE,
  SENTENCE,
  PARAGRAPH;

  private static final String SENTENCE_ENDS = ".!?؟।";
  private static final String UNSPACED_SENTENCE_ENDS = "。！？";

  boolean beats(Boundary other) {
    return compareTo(other) > 0;
  }

  static Boundary before(Section section, int offset) {
    String text = section.text();
    int previous = offset - 1;
    int lineBreaks = 0;
    while (previous >= 0 && Character.isWhitespace(text.charAt(previous))) {
      lineBreaks += text.charAt(previous--) == '\n' ? 1 : 0;
    }
    if (previous < 0 || !section.sameBlock(previous, offset)) {
      return PARAGRAPH;
    }
    char last = text.charAt(previous);
    if (previous == offset - 1) {
      if (UNSPACED_SENTENCE_ENDS.indexOf(last) >= 0) {
        return SENTENCE;
      }
      return Character.isLetterOrDigit(last) && Character.isLetterOrDigit(text.charAt(offset))
          ? INSIDE_WORD
          : PUNCTUATION;
    }
    return switch (section.blockAt(offset).kind()) {
      case CODE, TABLE -> lineBreaks > 1 ? SENTENCE : lineBreaks == 1 ? LINE : WORD;
      case HEADING, PROSE -> {
        if (lineBreaks > 1) {
          yield PARAGRAPH;
        }
        yield SENTENCE_ENDS.indexOf(last) >= 0 ? SENTENCE : lineBreaks == 1 ? LINE : WORD;
      }
    };
  }
}
