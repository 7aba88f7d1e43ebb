package dev.gannet.index.vector;

import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** The plain reference that the SIMD edge kernels are tested against. */
public final class ScalarEdgeKernels implements EdgeKernels {
  @Override
  public int pickBit(int edge, int table) {
    return (table * Layer.WIDTH + edge) * 4;
  }

  @Override
  public void sumTables(long tables, long picks, int bytes, int[] sums) {
    Arrays.fill(sums, 0);
    for (int edge = 0; edge < Layer.WIDTH; edge++) {
      int sum = 0;
      for (int table = 0; table < bytes; table += TABLE) {
        int pick =
            (Raw.MEMORY.get(ValueLayout.JAVA_BYTE, picks + table + edge / 2) >> (edge % 2 * 4))
                & 15;
        sum += Byte.toUnsignedInt(Raw.MEMORY.get(ValueLayout.JAVA_BYTE, tables + table + pick));
      }
      sums[edge % 16] |= (sum & 0xffff) << (edge / 16 * 16);
    }
  }

  @Override
  public int writeKeys(
      int[] sums,
      long row,
      float unit,
      float offset,
      float gain,
      float closeness,
      int[] keys,
      int at) {
    int greatest = Integer.MIN_VALUE;
    for (int edge = 0; edge < Layer.WIDTH; edge++) {
      int sum = (sums[edge % 16] >>> (edge / 16 * 16)) & 0xffff;
      long slot = row + (long) edge * Float.BYTES;
      float change =
          Raw.getFloat(slot + Edges.SCALES) * (sum * unit + offset)
              + Raw.getFloat(slot + Edges.BIASES);
      keys[at + edge] = Leads.key(closeness + gain * change, edge);
      greatest = Math.max(greatest, keys[at + edge]);
    }
    return greatest;
  }

  @Override
  public int greatestBelow(int[] keys, int at, int limit) {
    int greatest = Integer.MIN_VALUE;
    for (int i = at; i < at + Layer.WIDTH; i++) {
      greatest = keys[i] < limit ? Math.max(greatest, keys[i]) : greatest;
    }
    return greatest;
  }

  @Override
  public void describeStep(long from, long to, int[] signs, float[] sums) {
    Arrays.fill(signs, 0);
    Arrays.fill(sums, 0);
    for (int d = 0; d < signs.length * 16; d++) {
      float start = Raw.getFloat(from + (long) d * Float.BYTES);
      float step = Raw.getFloat(to + (long) d * Float.BYTES) - start;
      signs[d / 16] |= step > 0 ? 1 << (d % 16) : 0;
      sums[0] += step * step;
      sums[1] += Math.abs(step);
      sums[2] += step > 0 ? start : -start;
    }
  }
}
