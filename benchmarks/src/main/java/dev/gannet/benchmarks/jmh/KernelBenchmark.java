package dev.gannet.benchmarks.jmh;

import dev.gannet.index.format.Layouts;
import dev.gannet.index.vector.EdgeKernels;
import dev.gannet.index.vector.Kernels;
import dev.gannet.index.vector.ScalarEdgeKernels;
import dev.gannet.index.vector.ScalarKernels;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * The arithmetic on 384 dimensions, in the cache. Pass {@code -jvmArgsAppend -XX:MaxVectorSize=16}
 * for 128 bits.
 */
public class KernelBenchmark extends Microbenchmark {
  private static final int ROWS = 32;
  private static final int TABLE_BYTES = Synthetic.DIMENSIONS / 4 * EdgeKernels.TABLE;

  @Param({"simd", "scalar"})
  String kernels;

  private final float[] query = new Synthetic().noise();
  private final MemorySegment vector = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_FLOAT, query);
  private final MemorySegment codes =
      Arena.ofAuto().allocate(ROWS * Synthetic.DIMENSIONS / 2, Layouts.CACHE_LINE);
  private final short[] weights = new short[Synthetic.DIMENSIONS];
  private final long[] planes =
      new Random(1).longs(Kernels.PLANES * Layouts.CACHE_LINE / Long.BYTES).toArray();
  private final int[] rows = IntStream.range(0, ROWS).toArray();
  private final int[] sums = new int[ROWS];
  private final float[] scratch = new float[Kernels.SCRATCH];
  private Kernels plain;
  private EdgeKernels edge;

  @Setup
  public void choose() {
    boolean simd = kernels.equals("simd");
    plain = simd ? Kernels.BEST : new ScalarKernels();
    edge = simd ? EdgeKernels.BEST : new ScalarEdgeKernels();
    plain.writeWeights(query, 100, weights);
    byte[] bytes = new byte[(int) codes.byteSize()];
    new Random(1).nextBytes(bytes);
    codes.copyFrom(MemorySegment.ofArray(bytes));
  }

  @Benchmark
  public float dotFloats() {
    return plain.dot(query, vector.address(), scratch);
  }

  @Benchmark
  public int[] dot32Codes() {
    plain.dotCodes(weights, codes.address(), rows, 0, ROWS, sums);
    return sums;
  }

  @Benchmark
  public int[] compare32Signs() {
    plain.countDisagreements(planes, codes.address(), rows, ROWS, sums);
    return sums;
  }

  @Benchmark
  public int[] sum32Edges() {
    edge.sumTables(codes.address(), codes.address() + TABLE_BYTES, TABLE_BYTES, sums);
    return sums;
  }
}
