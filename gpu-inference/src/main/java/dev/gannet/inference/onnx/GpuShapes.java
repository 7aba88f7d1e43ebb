package dev.gannet.inference.onnx;

import dev.gannet.inference.model.PackedBatch;
import dev.gannet.inference.model.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Rounds batches up to a few dozen sizes. For each new size, cuBLAS searches for a kernel and may
 * load one, which takes longer than the batch does and needs free memory.
 */
final class GpuShapes {
  /** Grids are a multiple of this wide, and batches a multiple of this long. */
  static final int STEP = 16;

  private static final int SIZES_PER_DOUBLING = 4;

  private GpuShapes() {}

  /** The inputs, and after them as many fillers as make their count and their tokens round. */
  static PackedBatch rounded(List<Tokens> inputs) {
    int tokens = 0;
    int longest = 0;
    for (Tokens input : inputs) {
      tokens += input.length();
      longest = Math.max(longest, input.length());
    }
    for (int rows = round(inputs.size(), 1); ; rows = round(rows + 1, 1)) {
      int fillers = rows - inputs.size();
      int spare = round(tokens + fillers, STEP) - tokens;
      if (spare <= fillers * longest) {
        List<Tokens> all = new ArrayList<>(inputs);
        for (int filler = 0; filler < fillers; filler++) {
          all.add(blank((spare + filler) / fillers));
        }
        return new PackedBatch(all, STEP);
      }
    }
  }

  /** Batches that between them have every round count of inputs and of tokens, shortest first. */
  static List<List<Tokens>> samples(int batchTokens, int longestInput) {
    List<List<Tokens>> samples = new ArrayList<>();
    for (int length : List.of(2, STEP, Math.min(STEP * STEP / 2, longestInput), longestInput)) {
      for (int rows = 1;
          rows * length <= batchTokens + batchTokens / SIZES_PER_DOUBLING
              && rows <= batchTokens / (STEP / 2);
          rows = round(rows + 1, 1)) {
        samples.add(Collections.nCopies(rows, blank(Math.min(length, longestInput))));
      }
    }
    samples.sort(Comparator.comparingInt(batch -> batch.size() * batch.getFirst().length()));
    return samples;
  }

  private static Tokens blank(int length) {
    return new Tokens(new int[length], length);
  }

  private static int round(int count, int leastStep) {
    int step = Math.max(leastStep, Integer.highestOneBit(count) / SIZES_PER_DOUBLING);
    return Math.ceilDiv(count, step) * step;
  }
}
