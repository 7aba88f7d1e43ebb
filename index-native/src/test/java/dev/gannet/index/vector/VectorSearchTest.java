package dev.gannet.index.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.gannet.core.index.Retrieval;
import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Layouts;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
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

  static Stream<Arguments> awkwardData() {
    return Stream.of(
        arguments("noise", Metric.COSINE),
        arguments("offCentre", Metric.L2),
        arguments("offCentre", Metric.DOT),
        arguments("offCentre", Metric.COSINE),
        arguments("anyLength", Metric.DOT),
        arguments("anyLength", Metric.L2),
        arguments("nearCopies", Metric.COSINE),
        arguments("oneWideAxis", Metric.L2),
        arguments("sparse", Metric.COSINE),
        arguments("sparse", Metric.DOT));
  }

  private static IntFunction<float[]> awkward(String kind, Metric metric, int dimensions) {
    Random random = new Random(2);
    TestVectors surface = new TestVectors(Metric.L2, dimensions);
    float[][] originals =
        Stream.generate(() -> TestVectors.gaussian(random, dimensions))
            .limit(20)
            .toArray(float[][]::new);
    Recipe recipe = new Recipe(null, dimensions, metric, 0, 0);
    return i -> {
      float[] vector =
          kind.equals("noise") ? TestVectors.gaussian(random, dimensions) : surface.near(i);
      float length = (float) Math.exp(random.nextGaussian());
      for (int d = 0; d < vector.length; d++) {
        vector[d] =
            switch (kind) {
              case "offCentre" -> vector[d] + 100;
              case "anyLength" -> vector[d] * length;
              case "nearCopies" -> originals[i % 20][d] + (float) random.nextGaussian() / 30;
              case "oneWideAxis" -> d == 5 ? vector[d] * 100 : vector[d];
              case "sparse" ->
                  d == i % dimensions || random.nextInt(30) == 0 ? Math.abs(vector[d]) : 0;
              default -> vector[d];
            };
      }
      return recipe.prepare(vector);
    };
  }

  @ParameterizedTest
  @MethodSource("awkwardData")
  void signsRuleOutFewTrueNeighboursOfAwkwardData(String kind, Metric metric) throws IOException {
    IntFunction<float[]> data = awkward(kind, metric, 301);
    VectorIndex index =
        index(IntStream.range(1, VectorWriter.SMALLEST_GRAPH).mapToObj(data).toList(), metric);

    assertThat(files.getLast().has(VectorWriter.SIGNS)).isTrue();
    assertThat(recall(index, _ -> true, data)).isGreaterThan(0.98);
    assertThat(recall(index, chunk -> chunk % 3 == 0, data)).isGreaterThan(0.98);
  }

  @ParameterizedTest
  @EnumSource(Metric.class)
  void aFloorSparesAScanMostCodesAndKeepsWhatLiesAboveIt(Metric metric) throws IOException {
    TestVectors data = new TestVectors(metric, 301);
    VectorIndex index = index(IntStream.range(0, 3000).mapToObj(data::near).toList(), metric);
    VectorSearch search = index.search(data.near(0), index.scope(Bitmaps.full(3000)));
    long[] best = search.nearest(4, new Retrieval.Effort(0, true), Float.NEGATIVE_INFINITY);

    assertThat(search.nearest(K, new Retrieval.Effort(0, false), TopScores.score(best[3])))
        .startsWith(best);
    assertThat(Scratch.ofThisThread().scan.size()).isLessThan(300);
  }

  @Test
  void aGreaterEfLetsAScanRuleOutFewer() throws IOException {
    IntFunction<float[]> data = awkward("noise", Metric.COSINE, 301);
    VectorIndex index = index(IntStream.range(0, 3000).mapToObj(data).toList(), Metric.COSINE);
    VectorSearch search = index.search(data.apply(0), index.scope(Bitmaps.full(3000)));

    assertThat(
            Stream.of(10, 40, 160, 640)
                .map(
                    ef -> {
                      search.nearest(K, new Retrieval.Effort(ef, false), Float.NEGATIVE_INFINITY);
                      return Scratch.ofThisThread().scan.size();
                    }))
        .isSorted()
        .doesNotHaveDuplicates()
        .endsWith(3000);
  }

  @ParameterizedTest
  @MethodSource("awkwardData")
  void theDefaultEffortSuitsAwkwardData(String kind, Metric metric) throws IOException {
    IntFunction<float[]> data = awkward(kind, metric, 77);
    VectorIndex index = index(IntStream.range(0, 10_000).mapToObj(data).toList(), metric);
    inBothLayouts(
        index, layout -> assertThat(recall(index, _ -> true, data)).as(layout).isGreaterThan(0.95));
  }

  @Test
  void onlyADotProductOfUnequalLengthsHasHubs() {
    for (Metric metric : Metric.values()) {
      for (float longest : new float[] {1.01f, 3}) {
        MemorySegment values = Arena.ofAuto().allocateFrom(Layouts.FLOAT, 1, 0, 0, -1, 0, longest);
        assertThat(new FullVectors(values, 2, metric).hasHubs())
            .isEqualTo(metric == Metric.DOT && longest == 3);
      }
    }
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
