package dev.gannet.core.search;

import dev.gannet.core.index.Passage;
import java.util.List;

/** The hits of one search, best first, and the version that they come from. */
public record SearchResponse(long version, List<Hit> hits, Timings timings) {

  /** One passage found. */
  public record Hit(Passage passage, Scores scores) {}

  /** Nanoseconds. The version check and embedding overlap, and the total includes queueing. */
  public record Timings(long versionCheck, long embed, long retrieve, long fetch, long total) {}
}
