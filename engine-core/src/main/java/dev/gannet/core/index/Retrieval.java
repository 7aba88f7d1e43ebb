package dev.gannet.core.index;

import java.util.List;
import java.util.Map;

/**
 * One query against one snapshot, used by one thread. Chunks are named by opaque handles. Each list
 * is best first, ties in {@link #compareIds} order, and short only if nothing more matches.
 */
public interface Retrieval {

  /** A chunk and its BM25 score or similarity. */
  record Match(long chunk, float score) {}

  /**
   * How hard to look for near vectors.
   *
   * @param ef the candidates that a graph walk keeps, or 0 to let the index choose
   */
  record Effort(int ef, boolean exact) {}

  List<Match> byKeywords(int depth);

  /**
   * Every visible chunk that holds one of the query's identifiers whole, with how many it holds. An
   * identifier that a great many chunks hold does not count.
   */
  Map<Long, Integer> exactMatches();

  List<Match> byVector(int depth, Effort effort);

  /** Each chunk's BM25 score, or 0 if it has none of the words. The handles must rise. */
  float[] keywordScores(long[] chunks);

  /** The handles must rise. */
  float[] similarities(long[] chunks);

  /** Orders chunks by document id, then by position in the document. */
  int compareIds(long chunk, long other);

  /** A handle that the chunks of one document share. */
  long documentOf(long chunk);

  List<Passage> passages(long[] chunks);
}
