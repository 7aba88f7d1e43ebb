package dev.gannet.index.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The build runs this at 128, 256 and 512 bits, as far as the processor goes. */
class KernelsTest {
  private final Kernels simd = new SimdKernels();
  private final Kernels scalar = new ScalarKernels();
  private final List<EdgeKernels> edgeKernels =
      List.of(new SimdEdgeKernels(), new ScalarEdgeKernels());
  private final Random random = new Random(1);
  private final Arena arena = Arena.ofConfined();

  @AfterEach
  void free() {
    arena.close();
  }

  private long offHeap(float[] values) {
    return arena.allocateFrom(ValueLayout.JAVA_FLOAT, values).address();
  }

  private long offHeap(byte[] values) {
    return arena.allocateFrom(ValueLayout.JAVA_BYTE, values).address();
  }

  @Test
  void theWidthIsNoMoreThanTheBuildAskedFor() {
    assertThat(Lanes.BYTES).isBetween(16, Integer.getInteger("gannet.vectorBytes", 64));
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 24, 136})
  void disagreementsWithEachPlaneAreWeighted(int words) {
    long[] planes = random.longs((long) Kernels.PLANES * words).toArray();
    long[] twoRows = random.longs(2L * words).toArray();
    int[] expected = new int[2];
    for (int i = 0; i < twoRows.length; i++) {
      for (int plane = 0; plane < Kernels.PLANES; plane++) {
        expected[1 - i / words] +=
            Long.bitCount(twoRows[i] ^ planes[plane * words + i % words]) << plane;
      }
    }
    long rows = arena.allocateFrom(ValueLayout.JAVA_LONG, twoRows).address();
    for (Kernels kernels : List.of(simd, scalar)) {
      int[] sums = {-1, -1};
      kernels.countDisagreements(planes, rows, new int[] {1, 0, 9}, 2, sums);
      assertThat(sums).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 384, 8192})
  void codesAreScoredExactlyEvenAtTheExtremes(int dimensions) {
    for (int extreme : List.of(0, Kernels.LARGEST_WEIGHT, -Kernels.LARGEST_WEIGHT)) {
      int words = dimensions / 4;
      byte[] twoRows = new byte[dimensions];
      float[] values = new float[dimensions];
      int expected = 0;
      int total = 0;
      for (int d = 0; d < dimensions; d++) {
        int weight =
            extreme != 0
                ? extreme
                : random.nextInt(-Kernels.LARGEST_WEIGHT, Kernels.LARGEST_WEIGHT + 1);
        int code = extreme != 0 ? 15 : random.nextInt(16);
        values[d] = (weight + 0.3f) / 2;
        twoRows[dimensions / 2 + d % words * 2 + d / words / 2] |=
            (byte) (code << (d / words % 2 * 4));
        expected += weight * code;
        total += weight;
      }
      for (Kernels kernels : List.of(simd, scalar)) {
        short[] weights = new short[dimensions];
        int[] sums = new int[2];
        assertThat(kernels.writeWeights(values, 2, weights)).isEqualTo(total);
        kernels.dotCodes(weights, offHeap(twoRows), new int[] {9, 1, 0}, 1, 3, sums);
        assertThat(sums).containsExactly(expected, 0);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7, 15, 16, 17, 63, 65, 384, 1001})
  void floatsAgreeAtAwkwardLengths(int dimensions) {
    float[] query = TestVectors.gaussian(random, dimensions);
    float[] other = TestVectors.gaussian(random, dimensions);
    long stored = offHeap(other);
    float[] scratch = new float[Kernels.SCRATCH];
    assertThat(simd.dot(query, stored, scratch))
        .isCloseTo(scalar.dot(query, stored, scratch), within(dimensions * 1e-5f));
    assertThat(simd.squaredDistance(query, stored, scratch))
        .isCloseTo(scalar.squaredDistance(query, stored, scratch), within(dimensions * 1e-5f));
    float[][] scaled = new float[2][dimensions];
    assertThat(simd.scale(query, 0.5f, other, query, scaled[0]))
        .isEqualTo(scalar.scale(query, 0.5f, other, query, scaled[1]));
    assertThat(scaled[0]).isEqualTo(scaled[1]);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 96, 256})
  void eachEdgeSumsTheEntriesThatItPicks(int tableCount) {
    byte[] tables = new byte[tableCount * EdgeKernels.TABLE];
    random.nextBytes(tables);
    for (EdgeKernels kernels : edgeKernels) {
      byte[] picks = new byte[tables.length];
      int[] expected = new int[16];
      for (int edge = 0; edge < Layer.WIDTH; edge++) {
        for (int table = 0; table < tableCount; table++) {
          int pick = random.nextInt(16);
          int bit = kernels.pickBit(edge, table % 4);
          picks[table / 4 * EdgeKernels.BLOCK + bit / 8] |= (byte) (pick << (bit % 8));
          expected[edge % 16] += Byte.toUnsignedInt(tables[table * 16 + pick]) << (edge / 16 * 16);
        }
      }
      int[] sums = new int[16];
      kernels.sumTables(offHeap(tables), offHeap(picks), tables.length, sums);
      assertThat(sums).isEqualTo(expected);
    }
  }

  @Test
  void keysAgreeAndAreTakenInFallingOrder() {
    int[] sums = random.ints(16).toArray();
    long row = offHeap(TestVectors.gaussian(random, Edges.PICKS / Float.BYTES));
    List<List<Integer>> orders = new ArrayList<>();
    for (EdgeKernels kernels : edgeKernels) {
      int[] keys = new int[2 * Layer.WIDTH];
      List<Integer> taken = new ArrayList<>();
      for (int key = kernels.writeKeys(sums, row, 1e-4f, -3, 2, 0.5f, keys, Layer.WIDTH);
          key != Integer.MIN_VALUE;
          key = kernels.greatestBelow(keys, Layer.WIDTH, key)) {
        taken.add(key);
      }
      assertThat(taken).hasSize(Layer.WIDTH).isSortedAccordingTo(Comparator.reverseOrder());
      orders.add(taken);
    }
    assertThat(orders.getFirst()).isEqualTo(orders.getLast());
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 112, 384})
  void stepsAreDescribedAlike(int length) {
    long from = offHeap(TestVectors.gaussian(random, length));
    long to = offHeap(TestVectors.gaussian(random, length));
    int[][] signs = new int[2][length / 16];
    float[][] sums = new float[2][Kernels.SCRATCH];
    IntStream.range(0, 2)
        .forEach(i -> edgeKernels.get(i).describeStep(from, to, signs[i], sums[i]));
    assertThat(signs[0]).isEqualTo(signs[1]);
    assertThat(Arrays.copyOf(sums[0], 3))
        .containsExactly(Arrays.copyOf(sums[1], 3), within(length * 1e-5f));
  }
}
