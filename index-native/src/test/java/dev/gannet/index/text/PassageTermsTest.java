package dev.gannet.index.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.tenant.Language;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.TermToBytesRefAttribute;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PassageTermsTest {
  private static final int[] AWKWARD =
      "aAbZez019 -_./\\:@'’+#,éİßﷺ𝐀𠮷ーｰกำ่ㅤ١ובال🐦\0\1\u00ad\u0301\u200d\ud83d"
          .codePoints()
          .toArray();

  private static List<BytesRef> terms(String text, Language language) throws IOException {
    List<BytesRef> terms = new ArrayList<>();
    try (TokenStream stream = new PassageTerms(language).of(text)) {
      stream.reset();
      while (stream.incrementToken()) {
        terms.add(
            BytesRef.deepCopyOf(stream.getAttribute(TermToBytesRefAttribute.class).getBytesRef()));
      }
    }
    return terms;
  }

  private static void assertFindsItself(String text, Language language) throws IOException {
    List<BytesRef> terms = terms(text, language);
    assertThat(terms).allMatch(term -> term.length <= IndexWriter.MAX_TERM_LENGTH);
    List<QueryWord> words = QueryWords.of(text, language);
    assertThat(words.isEmpty()).as(text).isEqualTo(terms.isEmpty());
    // An English passage does not keep accents, which are a word of their own in a query.
    assertThat(words.stream().limit(1))
        .as(text)
        .allMatch(
            word ->
                word.spellings().stream()
                    .anyMatch(spelling -> terms.contains(new BytesRef(spelling.text()))));
  }

  @Test
  void anyTextInAnyLanguageFindsItself() throws IOException {
    Random random = new Random(7);
    String[] codes = Locale.getISOLanguages();
    for (int i = 0; i < 30_000; i++) {
      StringBuilder text = new StringBuilder();
      for (int length = random.nextInt(12); length > 0; length--) {
        text.appendCodePoint(
            random.nextInt(5) == 0
                ? random.nextInt(random.nextBoolean() ? 0x2000 : 0x20000)
                : AWKWARD[random.nextInt(AWKWARD.length)]);
      }
      assertFindsItself(
          text.toString(), i % 2 == 0 ? Language.AUTO : new Language(codes[i / 2 % codes.length]));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "aB", "a.", "1.", "a/", "1-", "a_", "a'", "ﷺ", "ก", "中"})
  void aTokenOfAnyLengthIsIndexed(String unit) throws IOException {
    assertFindsItself(unit.repeat(20_000), Language.AUTO);
  }

  @Test
  void englishProseCostsOneTermForEachWord() throws IOException {
    assertThat(terms("The war made a man of the king's son in the café", Language.AUTO))
        .map(BytesRef::utf8ToString)
        .containsExactly(
            "the", "war", "made", "a", "man", "of", "the", "king", "son", "in", "the", "cafe");
  }
}
