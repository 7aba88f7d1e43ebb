package dev.gannet.core.search;

import dev.gannet.core.index.Retrieval;
import dev.gannet.core.index.Retrieval.Match;
import dev.gannet.core.search.SearchRequest.Mode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ranks one query's chunks so that pages never overlap or skip.
 *
 * <p>An approximate search or a fusion gives another order when it looks deeper. So the ranking
 * grows in blocks whose depths do not depend on {@code k} or {@code offset}. The first block fixes
 * the fusion's statistics, and each later one adds its new chunks below all earlier ones.
 *
 * <p>The chunks that hold an identifier of the query all join the first block, and go to its top:
 * to a model, ERR-1234 is no nearer to itself than to ERR-1243.
 */
public final class Ranking {
  private static final int FIRST_HYBRID_DEPTH = 50;
  private static final int FIRST_VECTOR_DEPTH = 10;
  private static final int GROWTH = 5;

  /** A chunk in its place. */
  public record Ranked(long chunk, Scores scores) {}

  private record Shares(Fusion.Share keyword, Fusion.Share vector) {}

  /**
   * One search's view of a block. A rank counts from 1, and is 0 for a chunk that it did not
   * return.
   */
  private record Side(float[] scores, int[] ranks) {
    static Side of(long[] chunks, List<Match> returned, Function<long[], float[]> scoreOthers) {
      Side side = new Side(new float[chunks.length], new int[chunks.length]);
      for (int rank = 0; rank < returned.size(); rank++) {
        int at = Arrays.binarySearch(chunks, returned.get(rank).chunk());
        if (at >= 0) {
          side.scores[at] = returned.get(rank).score();
          side.ranks[at] = rank + 1;
        }
      }
      long[] others = new long[chunks.length];
      int count = 0;
      for (int i = 0; i < chunks.length; i++) {
        others[count] = chunks[i];
        count += side.ranks[i] == 0 ? 1 : 0;
      }
      float[] scored = scoreOthers.apply(Arrays.copyOf(others, count));
      for (int i = 0, next = 0; next < count; i++) {
        if (side.ranks[i] == 0) {
          side.scores[i] = scored[next++];
        }
      }
      return side;
    }
  }

  private final Retrieval retrieval;
  private final SearchRequest request;
  private final Mode mode;
  private final Map<Long, Integer> exactMatches;
  private final Set<Long> seen = new HashSet<>();
  private final Map<Long, Integer> passagesByDocument = new HashMap<>();
  private final List<Ranked> ranked = new ArrayList<>();
  private @Nullable Shares shares;

  private Ranking(Retrieval retrieval, SearchRequest request, Mode mode) {
    this.retrieval = retrieval;
    this.request = request;
    this.mode = mode;
    this.exactMatches = mode == Mode.VECTOR ? Map.of() : retrieval.exactMatches();
  }

  /** The page that the request asks for. */
  public static List<Ranked> page(Retrieval retrieval, SearchRequest request, Mode mode) {
    return new Ranking(retrieval, request, mode).page();
  }

  private List<Ranked> page() {
    int wanted = request.offset() + request.k();
    // An exact ranking is the same at any depth, so it can go straight to the one needed.
    long depth =
        switch (mode) {
          case HYBRID -> FIRST_HYBRID_DEPTH;
          case KEYWORD -> (long) wanted + exactMatches.size();
          case VECTOR -> request.effort().exact() ? wanted : FIRST_VECTOR_DEPTH;
        };
    while (addBlock((int) Math.min(depth, Integer.MAX_VALUE)) && ranked.size() < wanted) {
      depth *= GROWTH;
    }
    return ranked.subList(
        Math.min(request.offset(), ranked.size()), Math.min(wanted, ranked.size()));
  }

  /** Returns whether a deeper block could add anything. */
  private boolean addBlock(int depth) {
    List<Match> keyword = mode == Mode.VECTOR ? List.of() : retrieval.byKeywords(depth);
    List<Match> vector =
        mode == Mode.KEYWORD ? List.of() : retrieval.byVector(depth, request.effort());
    append(
        switch (mode) {
          case HYBRID -> fuse(keyword, vector);
          case KEYWORD ->
              exactMatches.isEmpty()
                  ? unseen(keyword, score -> ofKeywords(score, 0))
                  : withExactMatches(keyword);
          case VECTOR ->
              unseen(vector, score -> new Scores(score, Float.NaN, score, Float.NaN, Float.NaN, 0));
        });
    return keyword.size() == depth
        || (vector.size() == depth && vector.getLast().score() >= request.minSimilarity());
  }

  private List<Ranked> unseen(List<Match> matches, Function<Float, Scores> scores) {
    List<Ranked> block = new ArrayList<>(matches.size());
    for (Match match : matches) {
      if (seen.add(match.chunk())) {
        block.add(new Ranked(match.chunk(), scores.apply(match.score())));
      }
    }
    return block;
  }

  private static Scores ofKeywords(float score, int exactMatches) {
    return new Scores(score, score, Float.NaN, Float.NaN, Float.NaN, exactMatches);
  }

  private List<Ranked> withExactMatches(List<Match> keyword) {
    long[] chunks = unseenCandidates(keyword, List.of());
    float[] scores = Side.of(chunks, keyword, retrieval::keywordScores).scores();
    List<Ranked> block = new ArrayList<>(chunks.length);
    for (int i = 0; i < chunks.length; i++) {
      block.add(
          new Ranked(chunks[i], ofKeywords(scores[i], exactMatches.getOrDefault(chunks[i], 0))));
    }
    return inOrder(block);
  }

  /** Gives every new candidate of either search both scores, and orders them by the fused one. */
  private List<Ranked> fuse(List<Match> keyword, List<Match> vector) {
    long[] chunks = unseenCandidates(keyword, vector);
    Side byWords = Side.of(chunks, keyword, retrieval::keywordScores);
    Side byVector = Side.of(chunks, vector, retrieval::similarities);
    float[] keywordScores = byWords.scores();
    float[] similarities = byVector.scores();
    if (shares == null) {
      shares =
          new Shares(
              request.fusion().fittedTo(keywordScores), request.fusion().fittedTo(similarities));
    }
    List<Ranked> block = new ArrayList<>(chunks.length);
    for (int i = 0; i < chunks.length; i++) {
      float keywordPart = shares.keyword().of(keywordScores[i], byWords.ranks()[i]);
      float vectorPart = shares.vector().of(similarities[i], byVector.ranks()[i]);
      block.add(
          new Ranked(
              chunks[i],
              new Scores(
                  keywordPart + vectorPart,
                  keywordScores[i],
                  similarities[i],
                  keywordPart,
                  vectorPart,
                  exactMatches.getOrDefault(chunks[i], 0))));
    }
    return inOrder(block);
  }

  /** An exact match's score is raised as little as keeps it above the hits below it. */
  private List<Ranked> inOrder(List<Ranked> block) {
    block.sort(
        (a, b) -> {
          int order = Integer.compare(b.scores().exactMatches(), a.scores().exactMatches());
          order = order != 0 ? order : Float.compare(b.scores().score(), a.scores().score());
          return order != 0 ? order : retrieval.compareIds(a.chunk(), b.chunk());
        });
    for (int i = block.size() - 2; i >= 0; i--) {
      Ranked hit = block.get(i);
      float below = block.get(i + 1).scores().score();
      if (hit.scores().score() < below) {
        block.set(i, new Ranked(hit.chunk(), hit.scores().withScore(Math.nextUp(below))));
      }
    }
    return block;
  }

  /** In rising order. */
  private long[] unseenCandidates(List<Match> keyword, List<Match> vector) {
    long[] chunks = new long[keyword.size() + vector.size() + exactMatches.size()];
    int count = 0;
    for (List<Match> matches : List.of(keyword, vector)) {
      for (Match match : matches) {
        chunks[count] = match.chunk();
        count += seen.add(match.chunk()) ? 1 : 0;
      }
    }
    for (long chunk : exactMatches.keySet()) {
      chunks[count] = chunk;
      count += seen.add(chunk) ? 1 : 0;
    }
    Arrays.sort(chunks, 0, count);
    return Arrays.copyOf(chunks, count);
  }

  private void append(List<Ranked> block) {
    float ceiling = ranked.isEmpty() ? Float.POSITIVE_INFINITY : ranked.getLast().scores().score();
    for (Ranked candidate : block) {
      Scores scores = candidate.scores();
      boolean hasWords = scores.keyword() > 0;
      if ((!hasWords && scores.similarity() < request.minSimilarity())
          || exceedsItsDocumentsShare(candidate.chunk())) {
        continue;
      }
      // Scores never rise down the list, even for a chunk that an earlier block missed.
      ranked.add(
          scores.score() > ceiling
              ? new Ranked(candidate.chunk(), scores.withScore(ceiling))
              : candidate);
    }
  }

  private boolean exceedsItsDocumentsShare(long chunk) {
    return request.perDocument() > 0
        && passagesByDocument.merge(retrieval.documentOf(chunk), 1, Integer::sum)
            > request.perDocument();
  }
}
