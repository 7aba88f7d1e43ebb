package dev.gannet.index.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MergePolicyTest {
  @Test
  void segmentsAndRewritesStayLogarithmic() {
    Random random = new Random(1);
    List<MergePolicy.Size> segments = new ArrayList<>();
    long added = 0;
    long rewritten = 0;
    for (int write = 0; write < 20_000; write++) {
      segments.add(new MergePolicy.Size(1 + random.nextInt(100), 0, false));
      added += segments.getLast().live();
      for (var chosen = MergePolicy.choose(segments, size -> size, false);
          !chosen.isEmpty();
          chosen = MergePolicy.choose(segments, size -> size, false)) {
        chosen.forEach(segments::remove);
        segments.add(
            new MergePolicy.Size(chosen.stream().mapToInt(MergePolicy.Size::live).sum(), 0, false));
        rewritten += segments.getLast().live();
      }
      assertThat(segments).hasSizeLessThanOrEqualTo(24);
    }
    assertThat(rewritten).isLessThan(added * 9);
  }

  @Test
  void mergingStopsAtTheCapUnlessASegmentIsMostlyGarbage() {
    MergePolicy.Size large = new MergePolicy.Size(MergePolicy.LARGEST_SEGMENT / 2, 0, false);
    MergePolicy.Size wasteful = new MergePolicy.Size(5000, 5000, false);
    assertThat(
            MergePolicy.choose(List.of(large, large, large, large, wasteful), size -> size, false))
        .containsExactly(wasteful);
  }

  @Test
  void whenWritesPauseEverySegmentDwarfsTheSmallerOnes() {
    List<MergePolicy.Size> segments =
        Stream.of(1, 3, 50, 5000, 200_000)
            .map(size -> new MergePolicy.Size(size, 0, false))
            .toList();
    assertThat(MergePolicy.choose(segments, size -> size, false)).isEmpty();
    assertThat(MergePolicy.choose(segments, size -> size, true)).isEqualTo(segments.subList(0, 3));
    assertThat(MergePolicy.choose(segments.subList(2, 5), size -> size, true)).isEmpty();
  }
}
