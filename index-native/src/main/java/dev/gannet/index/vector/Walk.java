package dev.gannet.index.vector;

import dev.gannet.index.rank.TopScores;

/** One way to search a graph. Each thread keeps its own, since it holds scratch space. */
sealed interface Walk permits CodeWalk, EdgeWalk {
  /** The visible nodes that the last walk found, best first, packed as by {@link TopScores}. */
  long[] results();

  /** The share of the nodes close to the query that were visible. */
  double visibleShareNearby();
}
