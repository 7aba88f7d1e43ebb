package dev.gannet.index.snapshot;

import dev.gannet.core.access.Principals;
import dev.gannet.core.filter.Filter;
import dev.gannet.core.index.Passage;
import dev.gannet.core.index.Retrieval;
import dev.gannet.core.tenant.Language;
import dev.gannet.index.lexical.Bm25;
import dev.gannet.index.lexical.KeywordQuery;
import dev.gannet.index.lexical.KeywordSearch;
import dev.gannet.index.lexical.LexicalIndex;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import dev.gannet.index.segment.DocumentTable;
import dev.gannet.index.vector.VectorSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One query over all of a snapshot's segments. A handle is the segment's place, then the chunk's
 * number.
 */
final class SnapshotRetrieval implements Retrieval {

  private record Part(SegmentView view, Scope readable, Scope scope)
      implements KeywordQuery.Target {
    @Override
    public LexicalIndex lexical() {
      return view.segment().lexical();
    }

    @Override
    public Scope live() {
      return view.live();
    }

    @Override
    public int liveCount(BytesRef term, Callable<Integer> count) {
      return view.liveCount(term, count);
    }
  }

  @FunctionalInterface
  private interface PartSearch {
    long[] best(int part, float floor);
  }

  /** A smaller segment is searched in less time than another thread takes to wake. */
  private static final int SMALLEST_SHARD = 100_000;

  private static final int LEAST_DEPTH = 8;

  private final SpareCores cores;
  private final List<Part> parts = new ArrayList<>();
  private final List<KeywordSearch> keywordSearches = new ArrayList<>();
  private final List<VectorSearch> vectorSearches = new ArrayList<>();
  private final @Nullable KeywordQuery query;

  SnapshotRetrieval(
      List<SegmentView> views,
      Language language,
      Bm25 bm25,
      SpareCores cores,
      Principals reader,
      @Nullable Filter filter,
      @Nullable String text,
      float @Nullable [] vector) {
    this.cores = cores;
    for (SegmentView view : views) {
      Scope readable = view.readableBy(reader);
      Scope scope = filter == null ? readable : view.visibleTo(reader, filter);
      parts.add(new Part(view, readable, scope));
      if (vector != null) {
        vectorSearches.add(view.segment().vectors().search(vector, scope));
      }
    }
    query = text == null ? null : Mapped.read(() -> new KeywordQuery(text, language, bm25, parts));
    if (query != null) {
      for (int part = 0; part < parts.size(); part++) {
        keywordSearches.add(query.in(part, parts.get(part).scope()));
      }
    }
  }

  @Override
  public List<Match> byKeywords(int depth) {
    return best(
        depth, (part, floor) -> Mapped.read(() -> keywordSearches.get(part).best(depth, floor)));
  }

  @Override
  public Map<Long, Integer> exactMatches() {
    Map<Long, Integer> matches = new HashMap<>();
    for (int part = 0; query != null && part < parts.size(); part++) {
      int place = part;
      for (int chunk : Mapped.read(() -> query.holders(place, parts.get(place).scope()))) {
        matches.merge(handle(part, chunk), 1, Integer::sum);
      }
    }
    return matches;
  }

  @Override
  public List<Match> byVector(int depth, Effort effort) {
    return best(depth, (part, floor) -> nearest(part, depth, effort, floor));
  }

  /**
   * A small segment holds few of the results, so it is asked for few, and again if all of them
   * count.
   */
  private long[] nearest(int part, int depth, Effort effort, float floor) {
    double share =
        (double) parts.get(part).scope().chunkCount()
            / Math.max(1, parts.getFirst().scope().chunkCount());
    double likely = LEAST_DEPTH + depth * share;
    if (floor > Float.NEGATIVE_INFINITY && 2 * likely <= depth && !effort.exact()) {
      long[] found = vectorSearches.get(part).nearest((int) likely, effort, floor);
      if (found.length < (int) likely || TopScores.score(found[found.length - 1]) < floor) {
        return found;
      }
    }
    return vectorSearches.get(part).nearest(depth, effort, floor);
  }

  /**
   * Shards get no floor from each other, so the result is the same whether they ran side by side or
   * in turn.
   */
  private List<Match> best(int depth, PartSearch search) {
    cores.enter();
    try {
      int shards = 0;
      while (shards < parts.size() && parts.get(shards).view().liveChunkCount() >= SMALLEST_SHARD) {
        shards++;
      }
      List<long[]> ofShards =
          shards < 2
              ? List.of()
              : cores.map(shards, part -> search.best(part, Float.NEGATIVE_INFINITY));
      List<Match> best = List.of();
      for (int part = 0; part < parts.size(); part++) {
        float floor = best.size() == depth ? best.getLast().score() : Float.NEGATIVE_INFINITY;
        best =
            merge(
                best,
                part,
                part < ofShards.size() ? ofShards.get(part) : search.best(part, floor),
                depth);
      }
      return best;
    } finally {
      cores.leave();
    }
  }

  private List<Match> merge(List<Match> earlier, int part, long[] found, int depth) {
    List<Match> merged = new ArrayList<>(Math.min(depth, earlier.size() + found.length));
    int taken = 0;
    for (int i = 0; i < found.length && merged.size() < depth; i++) {
      Match match = new Match(handle(part, TopScores.number(found[i])), TopScores.score(found[i]));
      while (taken < earlier.size() && precedes(earlier.get(taken), match)) {
        merged.add(earlier.get(taken++));
      }
      merged.add(match);
    }
    merged.addAll(earlier.subList(taken, earlier.size()));
    return merged.size() > depth ? merged.subList(0, depth) : merged;
  }

  private boolean precedes(Match match, Match other) {
    return match.score() != other.score()
        ? match.score() > other.score()
        : compareIds(match.chunk(), other.chunk()) < 0;
  }

  @Override
  public float[] keywordScores(long[] chunks) {
    return bySegment(
        chunks, (part, numbers) -> Mapped.read(() -> keywordSearches.get(part).scores(numbers)));
  }

  @Override
  public float[] similarities(long[] chunks) {
    return bySegment(chunks, (part, numbers) -> vectorSearches.get(part).similarities(numbers));
  }

  private static float[] bySegment(long[] chunks, BiFunction<Integer, int[], float[]> scorer) {
    float[] scores = new float[chunks.length];
    for (int from = 0, to = 0; from < chunks.length; from = to) {
      int part = part(chunks[from]);
      while (to < chunks.length && part(chunks[to]) == part) {
        to++;
      }
      int[] numbers = new int[to - from];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = number(chunks[from + i]);
      }
      System.arraycopy(scorer.apply(part, numbers), 0, scores, from, numbers.length);
    }
    return scores;
  }

  @Override
  public int compareIds(long chunk, long other) {
    return part(chunk) == part(other)
        ? Long.compare(chunk, other)
        : Arrays.compareUnsigned(documentId(chunk), documentId(other));
  }

  @Override
  public long documentOf(long chunk) {
    return handle(part(chunk), table(chunk).documentOf(number(chunk)));
  }

  @Override
  public List<Passage> passages(long[] chunks) {
    Passage[] passages = new Passage[chunks.length];
    for (int part = 0; part < parts.size(); part++) {
      int[] numbers = new int[chunks.length];
      int[] places = new int[chunks.length];
      int count = 0;
      for (int i = 0; i < chunks.length; i++) {
        numbers[count] = number(chunks[i]);
        places[count] = i;
        count += part(chunks[i]) == part ? 1 : 0;
      }
      List<Passage> own =
          count == 0 ? List.of() : parts.get(part).view().passages(Arrays.copyOf(numbers, count));
      for (int i = 0; i < count; i++) {
        passages[places[i]] = own.get(i);
      }
    }
    return List.of(passages);
  }

  private byte[] documentId(long chunk) {
    return table(chunk).idBytes(table(chunk).documentOf(number(chunk)));
  }

  private DocumentTable table(long chunk) {
    return parts.get(part(chunk)).view().segment().table();
  }

  private static long handle(int part, int number) {
    return (long) part << 32 | number;
  }

  private static int part(long handle) {
    return (int) (handle >>> 32);
  }

  private static int number(long handle) {
    return (int) handle;
  }
}
