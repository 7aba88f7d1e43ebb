package dev.gannet.benchmarks.keyword;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.index.text.StopWords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LRUQueryCache;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.QueryBuilder;

/**
 * Plain Lucene as its users tune it: one mapped segment, English analysis with the same stop words
 * as ours, no hit count, and each reader's ACL filter held in its query cache. A reader who sees
 * everything gets no filter.
 */
final class LuceneKeywords implements KeywordEngine {
  private final Analyzer analyzer;
  private final IndexSearcher searcher;
  private final StoredFields stored;
  private final IdentityHashMap<Corpus.Reader, Query> filters = new IdentityHashMap<>();

  LuceneKeywords(Corpus corpus, Workspace workspace) throws IOException {
    analyzer = new EnglishAnalyzer(StopWords.english());
    Directory directory = workspace.own(new MMapDirectory(workspace.folder().resolve("lucene")));
    FieldType text = new FieldType(TextField.TYPE_STORED);
    text.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    try (IndexWriter writer =
        new IndexWriter(directory, new IndexWriterConfig(analyzer).setRAMBufferSizeMB(512))) {
      for (int document = 0; document < corpus.size(); document++) {
        List<Field> fields =
            new ArrayList<>(
                List.of(
                    new StoredField("id", document),
                    new Field("text", corpus.texts().get(document), text)));
        Corpus.acl(document)
            .forEach(principal -> fields.add(new StringField("acl", principal, Field.Store.NO)));
        writer.addDocument(fields);
      }
      writer.forceMerge(1);
    }
    searcher = new IndexSearcher(workspace.own(DirectoryReader.open(directory)));
    searcher.setQueryCache(new LRUQueryCache(1000, 64 << 20, _ -> true, Float.POSITIVE_INFINITY));
    stored = searcher.storedFields();
  }

  @Override
  public int[] search(String query, Corpus.Reader reader, boolean fetch) throws IOException {
    Query words = new QueryBuilder(analyzer).createBooleanQuery("text", query);
    if (words == null) {
      return new int[0];
    }
    Query permitted =
        reader.equals(Corpus.Reader.ALL)
            ? words
            : new BooleanQuery.Builder()
                .add(words, BooleanClause.Occur.MUST)
                .add(filter(reader), BooleanClause.Occur.FILTER)
                .build();
    ScoreDoc[] hits = searcher.search(permitted, new TopScoreDocCollectorManager(K, K)).scoreDocs;
    int[] found = new int[hits.length];
    for (int i = 0; i < found.length; i++) {
      found[i] =
          fetch
              ? stored.document(hits[i].doc).getField("id").numericValue().intValue()
              : hits[i].doc;
    }
    return found;
  }

  private Query filter(Corpus.Reader reader) {
    return filters.computeIfAbsent(
        reader,
        _ ->
            new TermInSetQuery(
                "acl", Corpus.principals(reader.groups()).stream().map(BytesRef::new).toList()));
  }
}
