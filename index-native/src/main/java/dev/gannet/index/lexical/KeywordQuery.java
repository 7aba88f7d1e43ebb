package dev.gannet.index.lexical;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.index.rank.Scope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermState;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.BytesRef;

/** A query's terms, found in each of a tenant's segments and weighted across all of them. */
public final class KeywordQuery {

  /** What the weighting needs to know of a segment. */
  public interface Target {
    LexicalIndex lexical();

    /** The chunks that the reader may see, whatever the filter. */
    Scope readable();

    /** The chunks that are not deleted. */
    Scope live();

    /** Remembers a count that holds for as long as {@link #live} does. */
    int liveCount(BytesRef term, Callable<Integer> count);
  }

  /** A term in one segment. */
  record Found(
      Term term, TermState state, int frequency, float weight, Similarity.SimScorer scorer) {}

  private final Bm25 bm25;
  private final List<? extends Target> targets;
  private final List<List<Found>> foundByTarget = new ArrayList<>();
  private final List<TermsEnum> dictionaries = new ArrayList<>();

  public KeywordQuery(String text, Bm25 bm25, List<? extends Target> targets) throws IOException {
    this.bm25 = bm25;
    this.targets = targets;
    for (Target target : targets) {
      dictionaries.add(target.lexical().terms(LexicalWriter.TEXT));
      foundByTarget.add(new ArrayList<>());
    }
    for (Map.Entry<String, Integer> term : TextAnalyzer.queryTerms(text).entrySet()) {
      find(new Term(LexicalWriter.TEXT, term.getKey()), term.getValue());
    }
    foundByTarget.forEach(found -> found.sort((a, b) -> Float.compare(b.weight(), a.weight())));
  }

  public KeywordSearch in(int target, Scope scope) {
    return new KeywordSearch(
        targets.get(target).lexical(),
        dictionaries.get(target),
        foundByTarget.get(target),
        bm25,
        scope);
  }

  private void find(Term term, int occurrences) throws IOException {
    List<Integer> holders = new ArrayList<>();
    long live = 0;
    for (int i = 0; i < targets.size(); i++) {
      TermsEnum dictionary = dictionaries.get(i);
      if (dictionary.seekExact(term.bytes())) {
        holders.add(i);
        Target target = targets.get(i);
        live +=
            target.live().isWhole()
                ? dictionary.docFreq()
                : target.liveCount(term.bytes(), () -> count(dictionary, target.live()));
      }
    }
    if (live == 0) {
      return;
    }
    float weight =
        occurrences
            * (live < Bm25.RARE
                ? bm25.weightOfRare(countReadable(holders))
                : bm25.weightOfCommon(live));
    Similarity.SimScorer scorer = bm25.scorer(weight);
    for (int i : holders) {
      foundByTarget
          .get(i)
          .add(
              new Found(
                  term,
                  dictionaries.get(i).termState(),
                  dictionaries.get(i).docFreq(),
                  weight,
                  scorer));
    }
  }

  private long countReadable(List<Integer> holders) throws IOException {
    long count = 0;
    for (int i : holders) {
      count += count(dictionaries.get(i), targets.get(i).readable());
    }
    return count;
  }

  private static int count(TermsEnum term, Scope scope) throws IOException {
    if (scope.isWhole()) {
      return term.docFreq();
    }
    PostingsEnum postings = term.postings(null, PostingsEnum.NONE);
    int count = 0;
    for (int chunk = postings.nextDoc(); chunk != NO_MORE_DOCS; chunk = postings.nextDoc()) {
      count += scope.chunks().get(chunk) ? 1 : 0;
    }
    return count;
  }
}
