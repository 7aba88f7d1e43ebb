package dev.gannet.inference.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedBatchTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "IDS|[7, 4, 5, 6, 8, 9]",
        "POSITIONS|[0, 0, 1, 2, 0, 1]",
        "TYPES|[0, 0, 1, 1, 0, 0]",
        "FIRSTS|[0, 1, 4]",
        "BOUNDS|[0, 1, 4, 6]",
        "GRID|[0, 0, 0, 1, 2, 3, 4, 5, 5]",
        "CELLS|[0, 3, 4, 5, 6, 7]",
        "CELLS_THEN_PADDING|[0, 3, 4, 5, 6, 7, 1, 2, 8]"
      })
  void inputsOfUnequalLengthAreLaidOutEndToEnd(PackedBatch.Index index, String expected) {
    PackedBatch batch =
        new PackedBatch(
            List.of(
                new Tokens(new int[] {7}, 1),
                new Tokens(new int[] {4, 5, 6}, 1),
                new Tokens(new int[] {8, 9}, 2)),
            1);
    assertThat(Arrays.toString(batch.values(index))).isEqualTo(expected);
  }
}
