package dev.gannet.index.lexical;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.core.tenant.Language;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.text.QueryWord;
import dev.gannet.index.text.QueryWords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermState;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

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

  private record Place(int target, TermState state, int frequency) {}

  /** {@code readable} counts the reader's chunks that have the term, if the term is rare. */
  private record Rarity(float weight, long readable) {}

  /**
   * A short list is soon read, and then no longer counts in the bound on what a chunk may gain. In
   * a mostly English segment, that takes the other languages' terms out of the way.
   */
  private static final Comparator<Found> CHEAPEST_WEIGHT_FIRST =
      Comparator.comparingDouble(found -> found.frequency() / (double) found.weight());

  private final Bm25 bm25;
  private final List<? extends Target> targets;
  private final List<List<Found>> foundByTarget = new ArrayList<>();
  private final List<TermsEnum> dictionaries = new ArrayList<>();
  private final Map<String, Located> terms = new LinkedHashMap<>();
  private final Set<List<Located>> identifiers = new LinkedHashSet<>();
  private @Nullable PostingsEnum reused;

  public KeywordQuery(String text, Language language, Bm25 bm25, List<? extends Target> targets)
      throws IOException {
    this.bm25 = bm25;
    this.targets = targets;
    for (Target target : targets) {
      dictionaries.add(target.lexical().terms(LexicalWriter.TEXT));
      foundByTarget.add(new ArrayList<>());
    }
    for (QueryWord word : QueryWords.of(text, language)) {
      weigh(word);
    }
    terms.values().forEach(Located::addToTargets);
    foundByTarget.forEach(found -> found.sort(CHEAPEST_WEIGHT_FIRST));
  }

  public KeywordSearch in(int target, Scope scope) {
    return new KeywordSearch(
        targets.get(target).lexical(),
        dictionaries.get(target),
        foundByTarget.get(target),
        bm25,
        scope);
  }

  /** The chunks in the scope that hold an exact identifier, once for each that they hold. */
  public List<Integer> holders(int target, Scope scope) throws IOException {
    List<Integer> holders = new ArrayList<>();
    for (List<Located> spellings : identifiers) {
      for (Located spelling : spellings) {
        for (Place place : spelling.places) {
          if (place.target() == target) {
            forEachChunk(spelling.seek(place), scope, holders::add);
          }
        }
      }
    }
    return holders;
  }

  private void weigh(QueryWord word) throws IOException {
    List<Located> spellings = new ArrayList<>(word.spellings().size());
    for (QueryWord.Term spelling : word.spellings()) {
      spellings.add(locate(spelling));
    }
    Rarity rarity = rarity(spellings);
    for (int i = 0; i < spellings.size(); i++) {
      spellings.get(i).weight += word.spellings().get(i).share() * rarity.weight();
    }
    if (rarity.readable() > 0 && rarity.readable() <= word.mostHolders()) {
      identifiers.add(spellings);
    }
    for (QueryWord.Term variant : word.variants()) {
      Located located = locate(variant);
      if (located.live > 0) {
        // In a mostly English tenant every root is rare, however common its word.
        located.weight += variant.share() * weightAtMost(rarity.weight(), located);
      }
    }
  }

  /** A term weighs least for a reader who sees all of it, which often spares counting. */
  private float weightAtMost(float most, Located term) throws IOException {
    return term.live < Bm25.RARE && bm25.weightOfRare(term.live) >= most
        ? most
        : Math.min(most, rarity(List.of(term)).weight());
  }

  private Rarity rarity(List<Located> spellings) throws IOException {
    long live = 0;
    for (Located spelling : spellings) {
      live += spelling.live;
    }
    if (live >= Bm25.RARE) {
      return new Rarity(bm25.weightOfCommon(live), Long.MAX_VALUE);
    }
    long readable = 0;
    for (Located spelling : spellings) {
      readable += spelling.readable();
    }
    return new Rarity(bm25.weightOfRare(readable), readable);
  }

  private Located locate(QueryWord.Term wanted) throws IOException {
    Located located = terms.get(wanted.text());
    if (located == null) {
      located = new Located(new BytesRef(wanted.text()));
      terms.put(wanted.text(), located);
    }
    return located;
  }

  private int count(TermsEnum term, Scope scope) throws IOException {
    return forEachChunk(term, scope, _ -> {});
  }

  /** Returns how many there were. */
  private int forEachChunk(TermsEnum term, Scope scope, IntConsumer action) throws IOException {
    PostingsEnum postings = term.postings(reused, PostingsEnum.NONE);
    reused = postings;
    int count = 0;
    for (int chunk = postings.nextDoc(); chunk != NO_MORE_DOCS; chunk = postings.nextDoc()) {
      if (scope.chunks().get(chunk)) {
        action.accept(chunk);
        count++;
      }
    }
    return count;
  }

  /** A term across the segments, gathering weight from each word that it stands for. */
  private final class Located {
    private final BytesRef bytes;
    private final List<Place> places = new ArrayList<>();
    private long live;
    private long readable = -1;
    private float weight;

    Located(BytesRef bytes) throws IOException {
      this.bytes = bytes;
      for (int i = 0; i < targets.size(); i++) {
        TermsEnum dictionary = dictionaries.get(i);
        Target target = targets.get(i);
        if (target.lexical().mayHave(bytes) && dictionary.seekExact(bytes)) {
          places.add(new Place(i, dictionary.termState(), dictionary.docFreq()));
          live +=
              target.live().isWhole()
                  ? dictionary.docFreq()
                  : target.liveCount(bytes, () -> count(dictionary, target.live()));
        }
      }
    }

    /** Counted once, however many words share the term. */
    long readable() throws IOException {
      if (readable < 0) {
        readable = 0;
        for (Place place : places) {
          Scope scope = targets.get(place.target()).readable();
          readable += scope.isWhole() ? place.frequency() : count(seek(place), scope);
        }
      }
      return readable;
    }

    TermsEnum seek(Place place) throws IOException {
      TermsEnum dictionary = dictionaries.get(place.target());
      dictionary.seekExact(bytes, place.state());
      return dictionary;
    }

    void addToTargets() {
      if (live == 0 || readable == 0) {
        return;
      }
      Term term = new Term(LexicalWriter.TEXT, bytes);
      Similarity.SimScorer scorer = bm25.scorer(weight);
      for (Place place : places) {
        foundByTarget
            .get(place.target())
            .add(new Found(term, place.state(), place.frequency(), weight, scorer));
      }
    }
  }
}
