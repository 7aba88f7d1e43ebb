package dev.gannet.index.lexical;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.Limits;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.TermQuery;
import org.jspecify.annotations.Nullable;

/** Lucene's own scorer, which skips whole blocks of a long postings list by their best score. */
final class BlockMaxSearch implements LeafCollector {
  private final TopScores best;
  private float floor;
  private @Nullable Scorable scorer;

  static {
    // A query has fewer terms than four for each byte.
    IndexSearcher.setMaxClauseCount(
        Math.max(IndexSearcher.getMaxClauseCount(), 4 * Limits.QUERY_BYTES));
  }

  private BlockMaxSearch(TopScores best, float floor) {
    this.best = best;
    this.floor = floor;
  }

  /** The best visible chunks; those below {@code floor} may be left out. */
  static TopScores best(
      LexicalIndex index,
      List<KeywordQuery.Found> terms,
      Bm25 bm25,
      Scope scope,
      int depth,
      float floor)
      throws IOException {
    IndexSearcher searcher = new IndexSearcher(index.leaf());
    searcher.setQueryCache(null);
    searcher.setSimilarity(bm25);
    BooleanQuery.Builder anyTerm = new BooleanQuery.Builder();
    for (KeywordQuery.Found found : terms) {
      TermStates states =
          new TermStates(
              searcher.getTopReaderContext(),
              found.state(),
              0,
              found.frequency(),
              found.frequency());
      anyTerm.add(
          new BoostQuery(new TermQuery(found.term(), states), found.weight()),
          BooleanClause.Occur.SHOULD);
    }
    BulkScorer scorer =
        searcher
            .createWeight(anyTerm.build(), ScoreMode.TOP_SCORES, 1)
            .bulkScorer(searcher.getLeafContexts().getFirst());
    TopScores best = new TopScores(depth, scope.chunkCount());
    if (scorer != null) {
      scorer.score(
          new BlockMaxSearch(best, floor),
          scope.isWhole() ? null : scope.chunks(),
          0,
          index.chunkCount());
    }
    return best;
  }

  @Override
  public void setScorer(Scorable current) throws IOException {
    scorer = current;
    if (floor > 0) {
      current.setMinCompetitiveScore(floor);
    }
  }

  @Override
  public void collect(int chunk) throws IOException {
    Scorable current = requireNonNull(scorer);
    // Chunks come in rising order, so a later tie loses.
    if (best.offer(current.score(), chunk) && best.floor() > 0 && best.floor() >= floor) {
      floor = Math.nextUp(best.floor());
      current.setMinCompetitiveScore(floor);
    }
  }
}
