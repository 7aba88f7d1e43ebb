package dev.gannet.index.lexical;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.WordlistLoader;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.icu.ICUNormalizer2Filter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/**
 * Turns text into terms: Unicode words, folded in case and accents and stemmed as English, with
 * Chinese, Japanese and Korean as single characters and pairs.
 *
 * <p>Stop words are indexed, and dropped from a query only if it has other words.
 */
public final class TextAnalyzer extends Analyzer {
  /** Part of an index's generation: raise it when the same text would give other terms. */
  public static final int VERSION = 1;

  static final TextAnalyzer EVERY_WORD = new TextAnalyzer(CharArraySet.EMPTY_SET);

  private static final TextAnalyzer CONTENT_WORDS = new TextAnalyzer(stopWords());
  private static final Pattern SYMBOL_NAME =
      Pattern.compile("\\b(\\p{Alpha})(\\+\\+|#)(?!\\p{Alpha})");
  private static final int CJK =
      CJKBigramFilter.HAN
          | CJKBigramFilter.HIRAGANA
          | CJKBigramFilter.KATAKANA
          | CJKBigramFilter.HANGUL;

  private final CharArraySet dropped;

  private TextAnalyzer(CharArraySet dropped) {
    this.dropped = dropped;
  }

  public static CharArraySet stopWords() {
    try (InputStream list =
        requireNonNull(SnowballFilter.class.getResourceAsStream("english_stop.txt"))) {
      return WordlistLoader.getSnowballWordSet(list);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Spells out the symbols of names such as C++ and C#, which word breaking would drop. */
  static String withSymbolsSpelt(String text) {
    if (text.indexOf('#') < 0 && !text.contains("++")) {
      return text;
    }
    return SYMBOL_NAME
        .matcher(text)
        .replaceAll(name -> name.group(1) + (name.group(2).equals("#") ? "sharp " : "plusplus "));
  }

  /** A query's terms, each with the number of times that it occurs. */
  static Map<String, Integer> queryTerms(String query) throws IOException {
    String text = withSymbolsSpelt(query);
    Map<String, Integer> terms = CONTENT_WORDS.terms(text);
    return terms.isEmpty() ? EVERY_WORD.terms(text) : terms;
  }

  private Map<String, Integer> terms(String text) throws IOException {
    Map<String, Integer> terms = new LinkedHashMap<>();
    try (TokenStream tokens = tokenStream(LexicalWriter.TEXT, text)) {
      CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
      tokens.reset();
      while (tokens.incrementToken()) {
        terms.merge(term.toString(), 1, Integer::sum);
      }
      tokens.end();
    }
    return terms;
  }

  @Override
  protected TokenStreamComponents createComponents(String field) {
    StandardTokenizer words = new StandardTokenizer();
    TokenStream terms = new CJKBigramFilter(new ICUNormalizer2Filter(words), CJK, true);
    terms = new StopFilter(new EnglishPossessiveFilter(new ASCIIFoldingFilter(terms)), dropped);
    return new TokenStreamComponents(words, new PorterStemFilter(terms));
  }
}
