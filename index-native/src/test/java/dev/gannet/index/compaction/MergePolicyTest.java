package dev.gannet.index.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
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
  void smallSegmentsBecomeOneBeforeTheyWaitForALongMerge() {
    List<MergePolicy.Size> segments = sized(500, 2500, 7000, 100_000);

    assertThat(MergePolicy.choose(segments, size -> size, true)).isEqualTo(segments.subList(0, 3));
    assertThat(MergePolicy.choose(sized(10_000, 100_000), size -> size, true)).hasSize(2);
  }

  @Test
  void anUnsearchedLoadDefersAllButSmallSegmentsUntilThereAreTooMany() {
    assertThat(MergePolicy.undeferred(sized(20, 1000, 1000), size -> size)).isEqualTo(sized(20));
    assertThat(
            MergePolicy.undeferred(Collections.nCopies(300, sized(1000).getFirst()), size -> size))
        .hasSize(300);
  }

  private static List<MergePolicy.Size> sized(int... chunks) {
    return IntStream.of(chunks).mapToObj(size -> new MergePolicy.Size(size, 0, false)).toList();
  }

  @Test
  void whenWritesPauseEverySegmentDwarfsTheSmallerOnes() {
    List<MergePolicy.Size> segments = sized(1, 3, 50, 5000, 200_000);
    assertThat(MergePolicy.choose(segments, size -> size, false)).isEmpty();
    assertThat(MergePolicy.choose(segments, size -> size, true)).isEqualTo(segments.subList(0, 3));
    assertThat(MergePolicy.choose(segments.subList(2, 5), size -> size, true)).isEmpty();
  }
}
