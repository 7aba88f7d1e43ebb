package dev.gannet.benchmarks.ann;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gannet.benchmarks.data.Fvecs;
import dev.gannet.benchmarks.data.GroundTruth;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.core.tenant.Metric;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.api.Test;

class AnnSuiteTest {
  @Test
  void theJavaEnginesFindTheTrueNeighboursOfVectorsFromAFile() throws IOException {
    Random random = new Random(1);
    List<float[]> vectors =
        Stream.generate(
                () -> new float[] {random.nextFloat(), random.nextFloat(), random.nextFloat()})
            .limit(520)
            .toList();
    try (Workspace workspace = new Workspace()) {
      Path folder = workspace.folder();
      Fvecs.write(folder.resolve("base"), vectors.subList(0, 500));
      Fvecs.write(folder.resolve("queries"), vectors.subList(500, 520));
      Vectors data = Vectors.read(folder.resolve("base"), folder.resolve("queries"), Metric.L2);
      GroundTruth truth = new GroundTruth(data, 10, _ -> true);
      GannetAnn.write(workspace, data);
      List<AnnEngine.Filtering> filtering =
          List.of(GannetAnn.open(workspace, data, true), LuceneAnn.build(workspace, data));
      for (AnnEngine engine :
          List.of(filtering.getFirst(), filtering.getLast(), HnswlibJava.build(data))) {
        assertThat(truth.recall(engine.answer(data.queries(), 10, 500).found())).isOne();
        assertThat(truth.recall(engine.answer(data.queries(), 5, 500).found()))
            .as("half as many results as asked for")
            .isEqualTo(0.5);
      }
      FixedBitSet visible = new FixedBitSet(500);
      visible.set(0, 100);
      GroundTruth filtered = new GroundTruth(data, 10, visible::get);
      for (AnnEngine.Filtering engine : filtering) {
        assertThat(filtered.recall(engine.showing(visible).answer(data.queries(), 10, 500).found()))
            .isOne();
        assertThat(filtered.recall(engine.answer(data.queries(), 10, 500).found()))
            .as("hidden hits")
            .isLessThan(0.5);
      }
    }
  }

  @Test
  void aRateIsInterpolatedAndNeverExtrapolated() {
    List<AnnResult> results =
        List.of(new AnnResult("e", 10, 0.92, 400, 0), new AnnResult("e", 20, 0.98, 100, 0));
    assertThat(AnnResult.qpsAt(0.95, results)).hasValueCloseTo(200.0, within(1e-6));
    assertThat(AnnResult.qpsAt(0.5, results)).hasValue(400);
    assertThat(AnnResult.qpsAt(0.99, results)).isEmpty();
  }
}
