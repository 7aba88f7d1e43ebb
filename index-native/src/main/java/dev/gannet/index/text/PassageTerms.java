package dev.gannet.index.text;

import dev.gannet.core.tenant.Language;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.KeywordAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.util.BytesRef;

/**
 * The terms to index, for one passage after another on one thread.
 *
 * <p>A word of an English passage has one term, its stem. Any other word has its spelling and its
 * roots, which need no knowledge of the language. {@link QueryWords} looks for both kinds and
 * weighs them alike, so a passage taken for the wrong language loses only some inflections.
 */
public final class PassageTerms extends TokenStream {
  /** Raise it when the same text would give other terms. */
  public static final int VERSION = 2;

  private static final int MOST_REMEMBERED = 50_000;

  private record Term(String text, boolean needsStemming, boolean addsLength) {}

  /** A token's pieces, and their terms in each kind of passage. */
  private static final class Analysis {
    private final List<Forms> pieces;
    private List<Term> inEnglish = List.of();
    private List<Term> elsewhere = List.of();

    Analysis(List<Forms> pieces) {
      this.pieces = pieces;
    }

    List<Term> terms(boolean english) {
      if (english && inEnglish.isEmpty()) {
        inEnglish = termsOf(pieces, true);
      } else if (!english && elsewhere.isEmpty()) {
        elsewhere = termsOf(pieces, false);
      }
      return english ? inEnglish : elsewhere;
    }
  }

  private final CharTermAttribute text = addAttribute(CharTermAttribute.class);
  private final KeywordAttribute finished = addAttribute(KeywordAttribute.class);
  private final PositionIncrementAttribute position =
      addAttribute(PositionIncrementAttribute.class);
  private final TokenStream stemmed = Grammar.ENGLISH.stems(this);
  private final Language language;
  private final Map<String, Analysis> remembered = new HashMap<>();
  private Iterator<Term> pending = Collections.emptyIterator();

  public PassageTerms(Language language) {
    this.language = language;
  }

  /** Whether it is a spelling or a root, which English passages lack. These sort first. */
  public static boolean isForeign(BytesRef term) {
    return term.length == 0 || Byte.toUnsignedInt(term.bytes[term.offset]) <= Forms.ROOT.charAt(0);
  }

  /** Starts on the next passage. */
  public TokenStream of(String passage) {
    List<String> tokens = Tokens.of(passage);
    // Most English tokens need only lower case and the stemmer, and so skip the analysis.
    Analysis[] analyses = new Analysis[tokens.size()];
    LanguageVote vote = new LanguageVote();
    for (int i = 0; i < analyses.length; i++) {
      String token = tokens.get(i);
      if (Compounds.isPlainAsciiWord(token)) {
        tokens.set(i, token.toLowerCase(Locale.ROOT));
        vote.count(tokens.get(i));
      } else {
        analyses[i] = analyse(token);
        vote.count(analyses[i].pieces);
      }
    }
    boolean english = vote.isForEnglish(language);
    List<Term> terms = new ArrayList<>(tokens.size());
    for (int i = 0; i < analyses.length; i++) {
      if (analyses[i] == null && english) {
        terms.add(new Term(tokens.get(i), true, true));
      } else {
        terms.addAll((analyses[i] == null ? analyse(tokens.get(i)) : analyses[i]).terms(english));
      }
    }
    pending = terms.iterator();
    return stemmed;
  }

  @Override
  public boolean incrementToken() {
    if (!pending.hasNext()) {
      return false;
    }
    Term term = pending.next();
    text.setEmpty().append(term.text());
    finished.setKeyword(!term.needsStemming());
    position.setPositionIncrement(term.addsLength() ? 1 : 0);
    return true;
  }

  private Analysis analyse(String token) {
    if (token.length() > Piece.LONGEST || Tokens.isUnspaced(token)) {
      return new Analysis(Forms.of(token, language));
    }
    if (remembered.size() > MOST_REMEMBERED) {
      remembered.clear();
    }
    return remembered.computeIfAbsent(token, _ -> new Analysis(Forms.of(token, language)));
  }

  private static List<Term> termsOf(List<Forms> pieces, boolean english) {
    List<Term> terms = new ArrayList<>(pieces.size());
    for (Forms forms : pieces) {
      boolean addsLength = forms.piece().addsLength();
      if (english && forms.isLatinWord()) {
        terms.add(new Term(forms.plain(), true, addsLength));
      } else {
        terms.add(new Term(forms.spelling(), false, addsLength));
        forms.otherTerms().forEach(term -> terms.add(new Term(term, false, false)));
      }
    }
    return terms;
  }
}
