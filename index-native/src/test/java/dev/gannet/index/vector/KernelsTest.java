package dev.gannet.index.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelsTest {
  private final Kernels simd = new SimdKernels();
  private final Kernels scalar = new ScalarKernels();
  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(ints = {128, 384, 8192})
  void codesAreScoredExactlyEvenAtTheExtremes(int dimensions) {
    byte[] codes = new byte[dimensions / 2 + 2];
    short[] weights = new short[dimensions];
    for (int extreme : List.of(0, Kernels.LARGEST_WEIGHT, -Kernels.LARGEST_WEIGHT)) {
      random.nextBytes(codes);
      for (int i = 0; i < dimensions; i++) {
        weights[i] =
            (short)
                (extreme != 0
                    ? extreme
                    : random.nextInt(-Kernels.LARGEST_WEIGHT, Kernels.LARGEST_WEIGHT + 1));
        codes[2 + i / 2] |= (byte) (extreme != 0 ? -1 : 0);
      }
      assertThat(simd.dotCodes(weights, MemorySegment.ofArray(codes), 2))
          .isEqualTo(scalar.dotCodes(weights, MemorySegment.ofArray(codes), 2));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7, 15, 16, 17, 63, 65, 384, 1001})
  void floatsAgreeAtAwkwardLengths(int dimensions) {
    float[] query = TestVectors.gaussian(random, dimensions);
    MemorySegment stored = MemorySegment.ofArray(TestVectors.gaussian(random, dimensions + 1));
    float[] scratch = new float[Kernels.SCRATCH];
    assertThat(simd.dot(query, stored, 4, scratch))
        .isCloseTo(scalar.dot(query, stored, 4, scratch), within(dimensions * 1e-5f));
    assertThat(simd.squaredDistance(query, stored, 4, scratch))
        .isCloseTo(scalar.squaredDistance(query, stored, 4, scratch), within(dimensions * 1e-5f));
  }
}
