package dev.gannet.inference.model;

import java.util.Arrays;
import java.util.List;

/**
 * A batch's tokens end to end, so that matrix products spend nothing on padding. Only attention and
 * pooling see them as a grid, with a row for each input that holds the longest.
 */
public final class PackedBatch {
  /** The whole numbers that describe a batch. */
  public enum Index {
    /** Each token's number in the vocabulary. */
    IDS,
    /** Each token's place in its input. */
    POSITIONS,
    /** Each token's type. */
    TYPES,
    /** Each input's first token. */
    FIRSTS,
    /** Each input's first token, and then the number of tokens. */
    BOUNDS,
    /** The token in each cell of the grid. Padding repeats its row's last. */
    GRID,
    /** Each token's cell. */
    CELLS,
    /** In the grid's shape: each token's cell, and then the cells of padding. */
    CELLS_THEN_PADDING;

    public boolean isGrid() {
      return this == GRID || this == CELLS_THEN_PADDING;
    }
  }

  private final List<Tokens> inputs;
  private final int[] bounds;
  private final int width;

  @FunctionalInterface
  private interface Entry {
    int of(int input, int position);
  }

  /** The grid's width is a multiple of {@code step}. */
  public PackedBatch(List<Tokens> inputs, int step) {
    this.inputs = inputs;
    bounds = new int[inputs.size() + 1];
    int most = 0;
    for (int input = 0; input < inputs.size(); input++) {
      bounds[input + 1] = bounds[input] + length(input);
      most = Math.max(most, length(input));
    }
    width = Math.ceilDiv(most, step) * step;
  }

  public int size() {
    return inputs.size();
  }

  public int width() {
    return width;
  }

  public int[] values(Index index) {
    return switch (index) {
      case IDS -> byToken((input, at) -> inputs.get(input).ids()[at]);
      case POSITIONS -> byToken((_, at) -> at);
      case TYPES -> byToken((input, at) -> inputs.get(input).type(at));
      case FIRSTS -> Arrays.copyOf(bounds, size());
      case BOUNDS -> bounds;
      case GRID -> grid();
      case CELLS -> byToken((input, at) -> input * width + at);
      case CELLS_THEN_PADDING -> cellsThenPadding();
    };
  }

  public long[] shape(Index index, int[] values) {
    return index.isGrid() ? new long[] {size(), width} : new long[] {values.length};
  }

  /** Each cell's weight in the mean of its row, which is 0 for padding. */
  public float[] shares() {
    float[] shares = new float[size() * width];
    for (int input = 0; input < size(); input++) {
      Arrays.fill(shares, input * width, input * width + length(input), 1f / length(input));
    }
    return shares;
  }

  private int length(int input) {
    return inputs.get(input).length();
  }

  private int[] byToken(Entry entry) {
    int[] values = new int[bounds[size()]];
    for (int input = 0; input < size(); input++) {
      for (int at = 0, length = length(input); at < length; at++) {
        values[bounds[input] + at] = entry.of(input, at);
      }
    }
    return values;
  }

  private int[] grid() {
    int[] grid = new int[size() * width];
    for (int input = 0; input < size(); input++) {
      for (int at = 0; at < width; at++) {
        grid[input * width + at] = Math.min(bounds[input] + at, bounds[input + 1] - 1);
      }
    }
    return grid;
  }

  private int[] cellsThenPadding() {
    int[] cells = Arrays.copyOf(values(Index.CELLS), size() * width);
    int next = bounds[size()];
    for (int input = 0; input < size(); input++) {
      for (int at = length(input); at < width; at++) {
        cells[next++] = input * width + at;
      }
    }
    return cells;
  }
}
