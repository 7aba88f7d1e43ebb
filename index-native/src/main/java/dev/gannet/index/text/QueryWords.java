package dev.gannet.index.text;

import dev.gannet.core.tenant.Language;
import dev.gannet.index.text.QueryWord.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Reads a query as words to look for among the terms that {@link PassageTerms} gives. */
public final class QueryWords {
  // In more passages than this it is a topic, and the rest of the query matters as much.
  private static final int HOLDERS_OF_IDENTIFIER = 20;
  private static final int HOLDERS_OF_NAME = 3;

  /** Outside English passages, a word's roots share the rest of its weight. */
  private static final float SPELLING_SHARE = 0.5f;

  private static final float ACCENT_SHARE = 0.25f;

  private QueryWords() {}

  /** A word that is repeated is given again. */
  public static List<QueryWord> of(String query, Language language) {
    List<List<Forms>> tokens = new ArrayList<>();
    for (String token : Tokens.of(query)) {
      tokens.add(Forms.of(token, language));
    }
    tokens = withoutStopWords(tokens, language);
    boolean shouted = query.equals(query.toUpperCase(Locale.ROOT));
    List<QueryWord> words = new ArrayList<>();
    for (List<Forms> token : tokens) {
      for (Forms forms : token) {
        boolean alone = tokens.size() == 1 && isOutermost(forms, token);
        // With no language named, another language's stop word is only made lighter.
        boolean light =
            tokens.size() > 1 && language.equals(Language.AUTO) && !forms.stopWordIn().isEmpty();
        words.add(word(forms, light, mostHolders(forms.piece(), alone, shouted)));
        String accented = forms.accentedSpelling();
        if (accented != null) {
          Term term = new Term(accented, forms.piece().share() * ACCENT_SHARE);
          words.add(new QueryWord(List.of(term), List.of(), 0));
        }
      }
    }
    return words;
  }

  /** A query of nothing else keeps them. */
  private static List<List<Forms>> withoutStopWords(List<List<Forms>> tokens, Language language) {
    Grammar grammar = Objects.requireNonNullElse(Grammar.of(language), Grammar.ENGLISH);
    List<List<Forms>> kept = new ArrayList<>(tokens.size());
    for (List<Forms> token : tokens) {
      List<Forms> content = new ArrayList<>(token);
      content.removeIf(forms -> forms.stopWordIn().contains(grammar));
      if (!content.isEmpty()) {
        kept.add(content);
      }
    }
    return kept.isEmpty() ? tokens : kept;
  }

  /** A compound comes after its parts. */
  private static boolean isOutermost(Forms forms, List<Forms> token) {
    int joined = token.getLast().piece().kind() == Piece.Kind.JOINED ? 1 : 0;
    return token.get(token.size() - 1 - joined).piece().equals(forms.piece());
  }

  private static int mostHolders(Piece piece, boolean alone, boolean shouted) {
    if (alone && piece.naming() != Piece.Naming.NONE) {
      return Integer.MAX_VALUE;
    }
    return switch (piece.naming()) {
      case NONE, WHEN_ALONE -> 0;
      // Capitals mark a word as a name only among lower case.
      case NAME -> shouted && piece.kind() == Piece.Kind.WORD ? 0 : HOLDERS_OF_NAME;
      case IDENTIFIER -> HOLDERS_OF_IDENTIFIER;
    };
  }

  private static QueryWord word(Forms forms, boolean light, int mostHolders) {
    float share = forms.piece().share();
    List<String> roots = forms.roots();
    float ofSpelling = roots.isEmpty() ? share : share * SPELLING_SHARE;
    Term spelling = new Term(forms.spelling(), ofSpelling);
    List<Term> variants = new ArrayList<>(roots.size());
    if (!light) {
      roots.forEach(root -> variants.add(new Term(root, (share - ofSpelling) / roots.size())));
    }
    String series = forms.asReleaseSeries();
    if (series != null) {
      variants.add(new Term(series, share * SPELLING_SHARE));
    }
    return new QueryWord(
        forms.isLatinWord()
            ? List.of(new Term(forms.englishStem(), share), spelling)
            : List.of(spelling),
        variants,
        mostHolders);
  }
}
