package dev.gannet.index.text;

import com.ibm.icu.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what to match in the scripts that put no space between words. */
final class Unspaced {
  private Unspaced() {}

  /** Most words have one or two characters, and this needs no dictionary that could lack one. */
  static void addCharactersAndPairs(String run, List<Piece> pieces) {
    List<String> characters =
        Folding.withoutCase(run).codePoints().mapToObj(Character::toString).toList();
    characters.forEach(character -> pieces.add(new Piece(character, Piece.Kind.VERBATIM)));
    pairs(characters).forEach(pair -> pieces.add(new Piece(pair, Piece.Kind.PAIR)));
  }

  static void addDictionaryWords(String run, List<Piece> pieces) {
    for (String word : split(run, BreakIterator.getWordInstance(Locale.ROOT))) {
      pieces.add(new Piece(word, Piece.Kind.WORD));
    }
  }

  /** These still match where the dictionary cut a query and a passage differently. */
  static List<String> clusterPairs(String word) {
    return pairs(split(word, BreakIterator.getCharacterInstance(Locale.ROOT)));
  }

  private static List<String> pairs(List<String> items) {
    return IntStream.range(1, items.size()).mapToObj(i -> items.get(i - 1) + items.get(i)).toList();
  }

  private static List<String> split(String text, BreakIterator breaks) {
    breaks.setText(text);
    List<String> parts = new ArrayList<>();
    for (int from = 0, to = breaks.next();
        to != BreakIterator.DONE;
        from = to, to = breaks.next()) {
      parts.add(text.substring(from, to));
    }
    return parts;
  }
}
