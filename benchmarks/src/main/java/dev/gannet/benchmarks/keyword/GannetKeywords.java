package dev.gannet.benchmarks.keyword;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.core.access.Principals;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.index.Passage;
import dev.gannet.core.index.Retrieval;
import dev.gannet.core.search.Ranking;
import dev.gannet.core.search.SearchRequest;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Gannet's keyword search on a snapshot, as the server runs it after the version check. */
final class GannetKeywords implements KeywordEngine {
  private final IndexSnapshot snapshot;
  private final IdentityHashMap<Corpus.Reader, Principals> principals = new IdentityHashMap<>();

  GannetKeywords(IndexSnapshot snapshot) {
    this.snapshot = snapshot;
  }

  @Override
  public int[] search(String query, Corpus.Reader reader, boolean fetch) {
    Retrieval retrieval =
        snapshot.retrieve(
            principals.computeIfAbsent(reader, _ -> Principals.of(null, reader.groups())),
            null,
            query,
            null);
    List<Ranking.Ranked> matches =
        Ranking.page(
            retrieval,
            SearchRequest.builder().query(query).k(K).build(),
            SearchRequest.Mode.KEYWORD);
    long[] chunks = new long[matches.size()];
    Arrays.setAll(chunks, i -> matches.get(i).chunk());
    List<Passage> passages = fetch ? retrieval.passages(chunks) : List.of();
    int[] found = new int[chunks.length];
    Arrays.setAll(
        found, i -> fetch ? Integer.parseInt(passages.get(i).documentId()) : (int) chunks[i]);
    return found;
  }
}
