package dev.gannet.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.index.Retrieval;
import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorSearchTest {
  private static final int SIZE = 30_000;
  private static final int K = 10;
  private static final int QUERIES = 100;

  @TempDir Path folder;
  private final List<SegmentFile> files = new ArrayList<>();

  @AfterEach
  void close() {
    files.forEach(SegmentFile::close);
  }

  private VectorIndex index(List<float[]> vectors, Metric metric) throws IOException {
    return index(vectors, metric, null, 2);
  }

  private VectorIndex index(List<float[]> vectors, Metric metric, Ancestor ancestor, int threads)
      throws IOException {
    Path path = folder.resolve("s" + files.size());
    try (SegmentFileWriter out = new SegmentFileWriter(path)) {
      VectorWriter.write(
          out,
          vectors,
          vectors.getFirst().length,
          metric,
          ancestor,
          new BuildControl(threads, () -> false));
      out.finish("s", 1);
    }
    files.add(SegmentFile.open(path, "s", 1));
    return new VectorIndex(files.getLast(), vectors.getFirst().length, metric);
  }

  /** Checks the compact layout, then the edge layout. */
  private static void inBothLayouts(VectorIndex index, Consumer<String> check) {
    check.accept("compact");
    index.deriveEdges(BuildControl.ONE_THREAD);
    check.accept("edges");
  }

  private static List<Integer> nearest(
      VectorIndex index, float[] query, Scope scope, boolean exact) {
    return LongStream.of(
            index
                .search(query, scope)
                .nearest(K, new Retrieval.Effort(0, exact), Float.NEGATIVE_INFINITY))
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
    inBothLayouts(
        index,
        layout -> {
          assertThat(index.defaultEf()).as("walks at all").isPositive();
          for (int perThousand : List.of(1000, 900, 500, 300, 100, 10, 1)) {
            assertThat(
                    recall(
                        index,
                        chunk -> chunk / TestVectors.CLUSTERS % 1000 < perThousand,
                        data::near))
                .as("%s, %d in 1000, spread", layout, perThousand)
                .isGreaterThan(0.95);
            // The queries come from the last cluster, which is the first to be hidden.
            IntPredicate firstClusters =
                chunk ->
                    chunk % TestVectors.CLUSTERS * 50 + chunk / TestVectors.CLUSTERS % 50
                        < perThousand;
            assertThat(recall(index, firstClusters, _ -> data.near(TestVectors.CLUSTERS - 1)))
                .as("%s, %d in 1000, far", layout, perThousand)
                .isGreaterThan(0.95);
          }
        });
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

  @ParameterizedTest
  @CsvSource({
    "noise,COSINE",
    "offCentre,L2",
    "offCentre,DOT",
    "offCentre,COSINE",
    "anyLength,DOT",
    "anyLength,L2",
    "nearCopies,COSINE",
    "oneWideAxis,L2"
  })
  void theDefaultEffortSuitsAwkwardData(String kind, Metric metric) throws IOException {
    Random random = new Random(2);
    TestVectors surface = new TestVectors(Metric.L2);
    float[][] originals =
        Stream.generate(() -> TestVectors.gaussian(random, 77)).limit(20).toArray(float[][]::new);
    Recipe recipe = new Recipe(null, 77, metric, 0, 0);
    IntFunction<float[]> data =
        i -> {
          float[] vector =
              kind.equals("noise")
                  ? TestVectors.gaussian(random, 77)
                  : Arrays.copyOf(surface.near(i), 77);
          float length = (float) Math.exp(random.nextGaussian());
          for (int d = 0; d < vector.length; d++) {
            vector[d] =
                switch (kind) {
                  case "offCentre" -> vector[d] + 100;
                  case "anyLength" -> vector[d] * length;
                  case "nearCopies" -> originals[i % 20][d] + (float) random.nextGaussian() / 30;
                  case "oneWideAxis" -> d == 5 ? vector[d] * 100 : vector[d];
                  default -> vector[d];
                };
          }
          return recipe.prepare(vector);
        };
    VectorIndex index = index(IntStream.range(0, 10_000).mapToObj(data).toList(), metric);
    inBothLayouts(
        index, layout -> assertThat(recall(index, _ -> true, data)).as(layout).isGreaterThan(0.95));
  }

  @Test
  void theGraphIsTheSameOnAnyNumberOfThreads() throws IOException {
    List<float[]> vectors =
        IntStream.range(0, 6000).mapToObj(new TestVectors(Metric.COSINE)::near).toList();
    index(vectors, Metric.COSINE, null, 1);
    index(vectors, Metric.COSINE, null, 3);
    assertThat(Files.mismatch(folder.resolve("s0"), folder.resolve("s1"))).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 20})
  void aMergeBuildsOnAnEarlierGraphWhoseNodesWereRenumberedOrDeleted(int deleteEvery)
      throws IOException {
    TestVectors data = new TestVectors(Metric.COSINE);
    Random random = new Random(3);
    List<float[]> old =
        IntStream.range(0, 12_000).mapToObj(_ -> data.near(random.nextInt(10))).toList();
    List<float[]> merged = new ArrayList<>(IntStream.range(0, 3000).mapToObj(data::near).toList());
    int[] newChunks = new int[old.size()];
    for (int chunk = 0; chunk < old.size(); chunk++) {
      newChunks[chunk] = chunk % deleteEvery == 0 ? -1 : merged.size();
      if (newChunks[chunk] >= 0) {
        merged.add(old.get(chunk));
      }
    }
    VectorIndex index =
        index(merged, Metric.COSINE, new Ancestor(index(old, Metric.COSINE), newChunks), 2);
    assertThat(index.defaultEf())
        .as("as good as a new graph")
        .isBetween(1, index(merged, Metric.COSINE).defaultEf() * 2);
    assertThat(recall(index, _ -> true, data::near)).isGreaterThan(0.95);
  }

  @Test
  void eachOfAFewHundredNearCopiesFindsItself() throws IOException {
    TestVectors data = new TestVectors(Metric.L2);
    Random random = new Random(4);
    List<float[]> vectors = new ArrayList<>(IntStream.range(0, SIZE).mapToObj(data::near).toList());
    for (int i = 0; i < 200; i++) {
      float[] copy = vectors.getFirst().clone();
      copy[random.nextInt(copy.length)] += 0.01f + random.nextFloat() / 20;
      vectors.add(copy);
    }
    VectorIndex index = index(vectors, Metric.L2);
    Scope all = index.scope(Bitmaps.full(vectors.size()));
    inBothLayouts(
        index,
        layout ->
            assertThat(IntStream.range(SIZE, vectors.size()))
                .as(layout)
                .allMatch(
                    chunk ->
                        nearest(index, vectors.get(chunk), all, false).getFirst().equals(chunk)));
  }
}
