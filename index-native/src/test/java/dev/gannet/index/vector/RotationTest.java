package dev.gannet.index.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class RotationTest {
  private static float[] rotate(float[] vector, int length) {
    return new Rotation(new float[vector.length], length)
        .apply(vector, 1, 1, new float[length], new float[length]);
  }

  @Test
  void itKeepsLengthsWhenItAddsDimensions() {
    double squares = 0;
    for (float value : rotate(new float[] {3, 0, -4}, 448)) {
      squares += value * value;
    }

    assertThat(squares).isCloseTo(25, within(1e-4));
  }

  @Test
  void itIsTheOneThatStoredSignsWereMadeWith() {
    float[] vector = new float[384];
    for (int d = 0; d < vector.length; d++) {
      vector[d] = (d * d) % 17 - 8;
    }

    assertThat(Arrays.hashCode(rotate(vector, 448))).isEqualTo(-2026386803);
  }
}
