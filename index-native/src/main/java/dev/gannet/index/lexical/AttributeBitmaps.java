package dev.gannet.index.lexical;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.core.access.Principals;
import dev.gannet.core.filter.Filter;
import dev.gannet.index.rank.Bitmaps;
import java.io.IOException;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;

/**
 * Turns a reader or a filter into a bitmap of chunks, by the attributes that the segment was built
 * with.
 */
public final class AttributeBitmaps {
  private final LexicalIndex index;
  private final int chunks;
  private final FixedBitSet runStarts;
  private final boolean hasLongRuns;

  public AttributeBitmaps(LexicalIndex index) throws IOException {
    this.index = index;
    this.chunks = index.chunkCount();
    this.runStarts = new FixedBitSet(chunks);
    // Every ACL has a first clause, so its marker is on every run.
    addPostings(index.terms(LexicalWriter.ACL), LexicalWriter.aclTerm(0, ""), runStarts);
    this.hasLongRuns = runStarts.cardinality() < chunks;
  }

  public FixedBitSet readableBy(Principals reader) throws IOException {
    TermsEnum terms = index.terms(LexicalWriter.ACL);
    FixedBitSet readable = runStarts.clone();
    for (int clause = 0; ; clause++) {
      FixedBitSet unmet = new FixedBitSet(chunks);
      if (!addPostings(terms, LexicalWriter.aclTerm(clause, ""), unmet)) {
        return spread(readable);
      }
      FixedBitSet met = new FixedBitSet(chunks);
      for (String principal : reader.names()) {
        addPostings(terms, LexicalWriter.aclTerm(clause, principal), met);
      }
      unmet.andNot(met);
      readable.andNot(unmet);
    }
  }

  public FixedBitSet matching(Filter filter) throws IOException {
    FixedBitSet runs = new FixedBitSet(chunks);
    addRuns(index.terms(LexicalWriter.KEYS), filter, runs);
    return spread(runs);
  }

  private void addRuns(TermsEnum terms, Filter filter, FixedBitSet into) throws IOException {
    switch (filter) {
      case Filter.KeyRange range -> addRange(terms, range, into);
      case Filter.Or any -> {
        for (Filter child : any.children()) {
          addRuns(terms, child, into);
        }
      }
      case Filter.And all -> {
        FixedBitSet common = runStarts.clone();
        for (Filter child : all.children()) {
          common.and(runs(terms, child));
        }
        into.or(common);
      }
      case Filter.Not not -> {
        FixedBitSet others = runStarts.clone();
        others.andNot(runs(terms, not.child()));
        into.or(others);
      }
    }
  }

  private FixedBitSet runs(TermsEnum terms, Filter filter) throws IOException {
    FixedBitSet runs = new FixedBitSet(chunks);
    addRuns(terms, filter, runs);
    return runs;
  }

  private static void addRange(TermsEnum terms, Filter.KeyRange range, FixedBitSet into)
      throws IOException {
    if (terms.seekCeil(new BytesRef(range.from())) == TermsEnum.SeekStatus.END) {
      return;
    }
    BytesRef end = new BytesRef(range.to());
    PostingsEnum postings = null;
    for (BytesRef key = terms.term(); key != null && key.compareTo(end) < 0; key = terms.next()) {
      postings = terms.postings(postings, PostingsEnum.NONE);
      into.or(postings);
    }
  }

  private static boolean addPostings(TermsEnum terms, BytesRef term, FixedBitSet into)
      throws IOException {
    boolean found = terms.seekExact(term);
    if (found) {
      into.or(terms.postings(null, PostingsEnum.NONE));
    }
    return found;
  }

  /** Extends each run's first bit over the run. */
  private FixedBitSet spread(FixedBitSet runs) {
    for (int start = Bitmaps.next(runs, 0); hasLongRuns && start != NO_MORE_DOCS; ) {
      int end = Math.min(chunks, Bitmaps.next(runStarts, start + 1));
      runs.set(start, end);
      start = Bitmaps.next(runs, end);
    }
    return runs;
  }
}
