package dev.gannet.benchmarks.ann;

import java.io.IOException;
import java.nio.file.Path;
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
import org.apache.lucene.search.KnnCollector;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopKnnCollector;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.IOUtils;

/**
 * Lucene's HNSW at its quickest: float vectors in one mapped segment, with the same 32 neighbours
 * as ours, searched on the leaf itself so that no query rewriting is counted against it.
 */
final class LuceneAnn implements AnnEngine {
  private static final String FIELD = "vector";

  private final Directory directory;
  private final DirectoryReader reader;
  private final LeafReader leaf;

  LuceneAnn(Path folder, AnnData data) throws IOException {
    directory = new MMapDirectory(folder.resolve("lucene"));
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
    }
    reader = DirectoryReader.open(directory);
    leaf = reader.leaves().getFirst().reader();
  }

  @Override
  public String name() {
    return "lucene";
  }

  @Override
  public int[] search(float[] query, int k, int ef) throws IOException {
    KnnCollector collector = new TopKnnCollector(ef, Integer.MAX_VALUE);
    leaf.searchNearestVectors(
        FIELD, query, collector, AcceptDocs.fromLiveDocs(null, leaf.maxDoc()));
    ScoreDoc[] found = collector.topDocs().scoreDocs;
    int[] positions = new int[Math.min(k, found.length)];
    Arrays.setAll(positions, i -> found[i].doc);
    return positions;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(reader, directory);
  }
}
