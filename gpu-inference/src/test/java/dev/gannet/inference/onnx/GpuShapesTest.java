package dev.gannet.inference.onnx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.inference.model.PackedBatch;
import dev.gannet.inference.model.Tokens;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GpuShapesTest {
  @Test
  void everyBatchIsRoundedToASizeThatWasWarmedUpAndKeepsItsInputs() {
    List<PackedBatch> warmed =
        GpuShapes.samples(32 << 10, 512).stream().map(GpuShapes::rounded).toList();
    Set<Integer> rows = warmed.stream().map(PackedBatch::size).collect(Collectors.toSet());
    Set<Integer> tokens =
        warmed.stream()
            .map(batch -> batch.values(PackedBatch.Index.IDS).length)
            .collect(Collectors.toSet());
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      int longest = 3 + random.nextInt(1 << random.nextInt(9));
      List<Tokens> inputs =
          Stream.generate(
                  () ->
                      new Tokens(
                          random.ints(random.nextInt(2, longest + 1), 1, 100).toArray(), longest))
              .limit(1 + random.nextInt(Math.min(2048, (32 << 10) / longest)))
              .toList();
      PackedBatch batch = GpuShapes.rounded(inputs);
      int[] ids = batch.values(PackedBatch.Index.IDS);
      assertThat(ids).startsWith(new PackedBatch(inputs, 1).values(PackedBatch.Index.IDS));
      assertThat(batch.values(PackedBatch.Index.BOUNDS)).doesNotHaveDuplicates();
      assertThat(IntStream.of(batch.values(PackedBatch.Index.POSITIONS)).max().orElseThrow())
          .isLessThan(longest);
      assertThat(rows).contains(batch.size());
      assertThat(tokens).contains(ids.length);
    }
  }
}
