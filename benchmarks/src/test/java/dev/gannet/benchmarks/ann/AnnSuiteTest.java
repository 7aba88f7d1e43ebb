package dev.gannet.benchmarks.ann;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gannet.core.tenant.Metric;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnSuiteTest {
  @Test
  void bothEnginesFindTheTrueNeighboursOfVectorsFromAFile(@TempDir Path folder) throws IOException {
    Random random = new Random(1);
    List<float[]> vectors =
        Stream.generate(
                () -> new float[] {random.nextFloat(), random.nextFloat(), random.nextFloat()})
            .limit(520)
            .toList();
    Fvecs.write(folder.resolve("base"), vectors.subList(0, 500));
    Fvecs.write(folder.resolve("queries"), vectors.subList(500, 520));
    AnnData data = AnnData.read(folder.resolve("base"), folder.resolve("queries"), Metric.L2);
    GroundTruth truth = new GroundTruth(data, 10);
    try (AnnEngine gannet = new GannetAnn(folder, data);
        AnnEngine lucene = new LuceneAnn(folder, data)) {
      assertThat(truth.recall(gannet, 500)).isOne();
      assertThat(truth.recall(lucene, 500)).isOne();
      assertThat(truth.recall(lucene, 5))
          .as("half as many results as asked for")
          .isLessThanOrEqualTo(0.5);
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
