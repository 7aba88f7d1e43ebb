package dev.gannet.index.text;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.tenant.Language;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.Character.UnicodeScript;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.WordlistLoader;
import org.apache.lucene.analysis.ar.ArabicNormalizationFilter;
import org.apache.lucene.analysis.ar.ArabicStemFilter;
import org.apache.lucene.analysis.bg.BulgarianStemFilter;
import org.apache.lucene.analysis.bn.BengaliNormalizationFilter;
import org.apache.lucene.analysis.bn.BengaliStemFilter;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.cz.CzechStemFilter;
import org.apache.lucene.analysis.el.GreekLowerCaseFilter;
import org.apache.lucene.analysis.el.GreekStemFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.fa.PersianNormalizationFilter;
import org.apache.lucene.analysis.fa.PersianStemFilter;
import org.apache.lucene.analysis.gl.GalicianStemFilter;
import org.apache.lucene.analysis.hi.HindiNormalizationFilter;
import org.apache.lucene.analysis.hi.HindiStemFilter;
import org.apache.lucene.analysis.lv.LatvianStemFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.te.TeluguNormalizationFilter;
import org.apache.lucene.analysis.te.TeluguStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.jspecify.annotations.Nullable;

/** The languages that Lucene has a stemmer and stop words for. */
enum Grammar {
  ENGLISH("en", UnicodeScript.LATIN, null),
  BASQUE("eu", UnicodeScript.LATIN, "eu"),
  CATALAN("ca", UnicodeScript.LATIN, "ca"),
  CZECH("cs", UnicodeScript.LATIN, "cz"),
  DANISH("da", UnicodeScript.LATIN, null),
  DUTCH("nl", UnicodeScript.LATIN, null),
  ESTONIAN("et", UnicodeScript.LATIN, "et"),
  FINNISH("fi", UnicodeScript.LATIN, null),
  FRENCH("fr", UnicodeScript.LATIN, null),
  GALICIAN("gl", UnicodeScript.LATIN, "gl"),
  GERMAN("de", UnicodeScript.LATIN, null),
  HUNGARIAN("hu", UnicodeScript.LATIN, null),
  INDONESIAN("id", UnicodeScript.LATIN, null),
  IRISH("ga", UnicodeScript.LATIN, null),
  ITALIAN("it", UnicodeScript.LATIN, null),
  LATVIAN("lv", UnicodeScript.LATIN, "lv"),
  LITHUANIAN("lt", UnicodeScript.LATIN, "lt"),
  NORWEGIAN("no nb nn", UnicodeScript.LATIN, null),
  PORTUGUESE("pt", UnicodeScript.LATIN, null),
  ROMANIAN("ro", UnicodeScript.LATIN, "ro"),
  SERBIAN("sr hr bs", UnicodeScript.LATIN, "sr"),
  SPANISH("es", UnicodeScript.LATIN, null),
  SWEDISH("sv", UnicodeScript.LATIN, null),
  TURKISH("tr", UnicodeScript.LATIN, "tr"),
  RUSSIAN("ru", UnicodeScript.CYRILLIC, null),
  BULGARIAN("bg", UnicodeScript.CYRILLIC, "bg"),
  GREEK("el", UnicodeScript.GREEK, "el"),
  ARMENIAN("hy", UnicodeScript.ARMENIAN, "hy"),
  ARABIC("ar", UnicodeScript.ARABIC, "ar"),
  PERSIAN("fa", UnicodeScript.ARABIC, "fa"),
  HINDI("hi", UnicodeScript.DEVANAGARI, "hi"),
  NEPALI("ne", UnicodeScript.DEVANAGARI, "ne"),
  BENGALI("bn", UnicodeScript.BENGALI, "bn"),
  TAMIL("ta", UnicodeScript.TAMIL, "ta"),
  TELUGU("te", UnicodeScript.TELUGU, "te");

  private static final Map<String, Grammar> BY_CODE = new HashMap<>();
  private static final Map<UnicodeScript, Grammar> BY_SCRIPT = new EnumMap<>(UnicodeScript.class);

  static {
    for (Grammar grammar : values()) {
      for (String code : grammar.codes.split(" ", -1)) {
        BY_CODE.put(code, grammar);
      }
      BY_SCRIPT.putIfAbsent(grammar.script, grammar);
    }
  }

  private final String codes;
  private final UnicodeScript script;
  private final @Nullable String stopWordFolder;

  @SuppressWarnings("ImmutableEnumChecker") // An analyzer keeps its state by thread.
  private final Analyzer stemmer =
      new Analyzer() {
        @Override
        protected TokenStreamComponents createComponents(String field) {
          KeywordTokenizer word = new KeywordTokenizer();
          return new TokenStreamComponents(word, stems(word));
        }
      };

  /** {@code stopWordFolder} is null for a list of Snowball's. */
  Grammar(String codes, UnicodeScript script, @Nullable String stopWordFolder) {
    this.codes = codes;
    this.script = script;
    this.stopWordFolder = stopWordFolder;
  }

  static @Nullable Grammar of(Language language) {
    return BY_CODE.get(language.code());
  }

  /** The first that is written in it. Latin has too many for one to stand for the rest. */
  static @Nullable Grammar commonestIn(UnicodeScript script) {
    return script == UnicodeScript.LATIN ? null : BY_SCRIPT.get(script);
  }

  UnicodeScript script() {
    return script;
  }

  /** The word must be in lower case. */
  String stem(String word) {
    try (TokenStream stems = stemmer.tokenStream("", word)) {
      CharTermAttribute term = stems.getAttribute(CharTermAttribute.class);
      stems.reset();
      String stem = stems.incrementToken() && !term.isEmpty() ? term.toString() : word;
      stems.end();
      return stem;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TokenStream stems(TokenStream word) {
    return switch (this) {
      case ENGLISH -> new PorterStemFilter(word);
      case CZECH -> new CzechStemFilter(word);
      case GALICIAN -> new GalicianStemFilter(word);
      case LATVIAN -> new LatvianStemFilter(word);
      case BULGARIAN -> new BulgarianStemFilter(word);
      case GREEK -> new GreekStemFilter(new GreekLowerCaseFilter(word));
      case ARABIC -> new ArabicStemFilter(withArabicLetters(word));
      case PERSIAN -> new PersianStemFilter(withArabicLetters(word));
      case HINDI -> new HindiStemFilter(new HindiNormalizationFilter(word));
      case BENGALI -> new BengaliStemFilter(new BengaliNormalizationFilter(word));
      case TELUGU -> new TeluguStemFilter(new TeluguNormalizationFilter(word));
      default -> new SnowballFilter(word, name().charAt(0) + lowerCaseName().substring(1));
    };
  }

  private static TokenStream withArabicLetters(TokenStream word) {
    return new PersianNormalizationFilter(new ArabicNormalizationFilter(word));
  }

  CharArraySet loadStopWords() {
    String path =
        stopWordFolder == null
            ? "snowball/" + lowerCaseName() + "_stop.txt"
            : stopWordFolder + "/stopwords.txt";
    try (InputStream list =
        requireNonNull(
            SnowballFilter.class.getResourceAsStream("/org/apache/lucene/analysis/" + path))) {
      return stopWordFolder == null
          ? WordlistLoader.getSnowballWordSet(list)
          : WordlistLoader.getWordSet(list, "#");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String lowerCaseName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
