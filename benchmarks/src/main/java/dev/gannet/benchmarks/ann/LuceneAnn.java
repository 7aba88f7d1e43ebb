package dev.gannet.benchmarks.ann;

import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.search.AcceptDocs;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.KnnCollector;
import org.apache.lucene.search.KnnFloatVectorQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.search.TopKnnCollector;
import org.apache.lucene.search.knn.KnnSearchStrategy;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.FixedBitSet;

/**
 * Lucene's HNSW at its quickest: float vectors in one mapped segment, with the same 32 neighbours
 * as ours. Unfiltered, it is searched on the leaf itself, so that no query rewriting is counted.
 */
record LuceneAnn(DirectoryReader reader) implements AnnEngine.Filtering {
  private static final String FIELD = "vector";

  /** Under this percentage visible, Lucene takes two hops at a time, as its authors advise. */
  private static final KnnSearchStrategy FILTERED = new KnnSearchStrategy.Hnsw(60);

  static LuceneAnn build(Workspace workspace, Vectors data) throws IOException {
    Directory directory = workspace.own(new MMapDirectory(workspace.folder().resolve("lucene")));
    VectorSimilarityFunction similarity =
        switch (data.metric()) {
          case COSINE -> VectorSimilarityFunction.DOT_PRODUCT;
          case DOT -> VectorSimilarityFunction.MAXIMUM_INNER_PRODUCT;
          case L2 -> VectorSimilarityFunction.EUCLIDEAN;
        };
    // One flush, so that the graph is built once; this policy keeps the order if more are needed.
    IndexWriterConfig config =
        new IndexWriterConfig()
            .setRAMBufferSizeMB(1900)
            .setUseCompoundFile(false)
            .setMergePolicy(new LogDocMergePolicy())
            .setMergeScheduler(new SerialMergeScheduler());
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (float[] vector : data.base()) {
        writer.addDocument(List.of(new KnnFloatVectorField(FIELD, vector, similarity)));
      }
      writer.forceMerge(1);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    return new LuceneAnn(workspace.own(DirectoryReader.open(directory)));
  }

  @Override
  public Answers answer(float[][] queries, int k, int ef) throws IOException {
    LeafReader leaf = leaf();
    return AnnEngine.timed(
        queries,
        query -> {
          KnnCollector collector = new TopKnnCollector(ef, Integer.MAX_VALUE);
          leaf.searchNearestVectors(
              FIELD, query, collector, AcceptDocs.fromLiveDocs(null, leaf.maxDoc()));
          return first(k, collector.topDocs());
        });
  }

  /**
   * Through Lucene's own query, which chooses between walking and exact search, with a ready
   * bitmap.
   */
  @Override
  public AnnEngine showing(FixedBitSet visible) {
    IndexSearcher searcher = new IndexSearcher(reader);
    searcher.setQueryCache(null);
    Query filter = new BitmapQuery(visible);
    return (queries, k, ef) ->
        AnnEngine.timed(
            queries,
            query ->
                first(
                    k,
                    searcher.search(
                        new KnnFloatVectorQuery(FIELD, query, ef, filter, FILTERED), k)));
  }

  private LeafReader leaf() {
    return reader.leaves().getFirst().reader();
  }

  private static int[] first(int k, TopDocs found) {
    int[] positions = new int[Math.min(k, found.scoreDocs.length)];
    Arrays.setAll(positions, i -> found.scoreDocs[i].doc);
    return positions;
  }
}
