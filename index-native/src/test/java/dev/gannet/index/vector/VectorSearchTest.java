package dev.gannet.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.index.Retrieval;
import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VectorSearchTest {
  private static final int SIZE = 30_000;
  private static final int K = 10;
  private static final int QUERIES = 100;

  @TempDir Path folder;
  private SegmentFile file;

  @AfterEach
  void close() {
    file.close();
  }

  private VectorIndex index(List<float[]> vectors, Metric metric) throws IOException {
    try (SegmentFileWriter out = new SegmentFileWriter(folder.resolve("s"))) {
      VectorWriter.write(out, vectors, TestVectors.DIMENSIONS, metric, BuildControl.NONE);
      out.finish("s", 1);
    }
    file = SegmentFile.open(folder.resolve("s"), "s", 1);
    return new VectorIndex(file, TestVectors.DIMENSIONS, metric);
  }

  private static List<Integer> nearest(
      VectorIndex index, float[] query, Scope scope, boolean exact) {
    return LongStream.of(index.search(query, scope).nearest(K, new Retrieval.Effort(0, exact)))
        .mapToObj(TopScores::number)
        .toList();
  }

  private static double recall(
      VectorIndex index, IntPredicate visible, IntFunction<float[]> queries) {
    FixedBitSet chunks = new FixedBitSet(index.chunkCount());
    IntStream.range(0, index.chunkCount()).filter(visible).forEach(chunks::set);
    Scope scope = index.scope(chunks);
    long correct = 0;
    for (int i = 0; i < QUERIES; i++) {
      float[] query = queries.apply(i);
      List<Integer> found = nearest(index, query, scope, false);
      assertThat(found)
          .hasSize(Math.min(K, scope.chunkCount()))
          .doesNotHaveDuplicates()
          .allMatch(visible::test);
      correct += nearest(index, query, scope, true).stream().filter(found::contains).count();
    }
    return (double) correct / QUERIES / Math.min(K, scope.chunkCount());
  }

  @ParameterizedTest
  @EnumSource(Metric.class)
  void recallHoldsAtEveryVisibleShareNearTheQueryOrFarFromIt(Metric metric) throws IOException {
    TestVectors data = new TestVectors(metric);
    VectorIndex index = index(IntStream.range(0, SIZE).mapToObj(data::near).toList(), metric);
    for (int perThousand : List.of(1000, 900, 500, 300, 100, 10, 1)) {
      assertThat(
              recall(index, chunk -> chunk / TestVectors.CLUSTERS % 1000 < perThousand, data::near))
          .as("%d in 1000, spread", perThousand)
          .isGreaterThan(0.95);
      // The queries come from the last cluster, which is the first to be hidden.
      IntPredicate firstClusters =
          chunk ->
              chunk % TestVectors.CLUSTERS * 50 + chunk / TestVectors.CLUSTERS % 50 < perThousand;
      assertThat(recall(index, firstClusters, _ -> data.near(TestVectors.CLUSTERS - 1)))
          .as("%d in 1000, far", perThousand)
          .isGreaterThan(0.95);
    }
    assertThat(recall(index, chunk -> chunk < 3, data::near)).isOne();
  }

  @Test
  void copiesOfOneVectorHideNoOther() throws IOException {
    TestVectors data = new TestVectors(Metric.COSINE);
    List<float[]> vectors = new ArrayList<>(Collections.nCopies(2000, data.near(0)));
    IntStream.range(0, VectorWriter.SMALLEST_GRAPH).mapToObj(data::near).forEach(vectors::add);
    VectorIndex index = index(vectors, Metric.COSINE);
    Scope all = index.scope(Bitmaps.full(vectors.size()));
    assertThat(nearest(index, vectors.getFirst(), all, false))
        .isEqualTo(IntStream.range(0, K).boxed().toList());
    for (int chunk = 2000; chunk < 2500; chunk++) {
      assertThat(nearest(index, vectors.get(chunk), all, false)).startsWith(chunk);
    }
  }
}
