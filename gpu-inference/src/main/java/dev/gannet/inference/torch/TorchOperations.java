package dev.gannet.inference.torch;

import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.Activation;
import ai.djl.nn.core.Embedding;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.LayerNorm;
import dev.gannet.inference.model.Operations;
import dev.gannet.inference.model.PackedBatch;
import dev.gannet.inference.model.PackedBatch.Index;
import dev.gannet.inference.model.Transformer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** Turns a {@link Transformer} into a list of steps over weights that stay on the device. */
final class TorchOperations implements Operations<Integer> {
  /** Small enough to vanish in a softmax, and within the range of a 16-bit float. */
  private static final float MASKED = -30_000;

  /** A formula over the results of earlier steps. */
  record Step(BiFunction<Batch, NDArray[], NDArray> formula, int... operands) {}

  /** A {@link PackedBatch} on the device. */
  record Batch(int size, int width, Map<Index, NDArray> indexes, NDArray shares, NDArray mask) {
    NDArray rows(NDArray matrix, Index index) {
      return Embedding.embedding(requireNonNull(indexes.get(index)), matrix, SparseFormat.DENSE)
          .head();
    }
  }

  private final NDManager weights;
  private final boolean half;
  private final List<Step> steps = new ArrayList<>();
  private final Set<Index> needed = EnumSet.of(Index.GRID, Index.CELLS);

  TorchOperations(NDManager weights, boolean half) {
    this.weights = weights;
    this.half = half;
  }

  List<Step> steps() {
    return steps;
  }

  Batch upload(PackedBatch batch, NDManager memory) {
    Map<Index, NDArray> indexes = new EnumMap<>(Index.class);
    for (Index index : needed) {
      int[] values = batch.values(index);
      indexes.put(index, memory.create(values, new Shape(batch.shape(index, values))));
    }
    float[] shares = batch.shares();
    float[] mask = new float[shares.length];
    for (int cell = 0; cell < mask.length; cell++) {
      mask[cell] = shares[cell] == 0 ? MASKED : 0;
    }
    return new Batch(
        batch.size(),
        batch.width(),
        indexes,
        memory.create(shares, new Shape(batch.size(), 1, batch.width())),
        narrowed(memory.create(mask, new Shape(batch.size(), 1, 1, batch.width()))));
  }

  @Override
  public Integer lookUp(Index index, Matrix table) {
    needed.add(index);
    NDArray rows = narrowed(floats(table));
    return step((batch, _) -> batch.rows(rows, index));
  }

  @Override
  public Integer add(Integer first, Integer second) {
    return step((_, in) -> in[0].add(in[1]), first, second);
  }

  @Override
  public Integer multiply(Integer input, Matrix matrix) {
    NDArray factors = narrowed(floats(matrix));
    return step((_, in) -> Linear.linear(in[0], factors).head(), input);
  }

  @Override
  public Integer attend(Integer projections, float[] bias, int heads) {
    NDArray offsets = vector(bias);
    int hidden = bias.length / 3;
    float scale = (float) Math.sqrt((double) heads / hidden);
    return step(
        (batch, in) -> {
          NDList parts =
              batch
                  .rows(in[0].add(offsets), Index.GRID)
                  .reshape(batch.size(), batch.width(), 3L * heads, hidden / heads)
                  .swapAxes(1, 2)
                  .split(3, 1);
          NDArray attention =
              parts
                  .get(0)
                  .mul(scale)
                  .matMul(parts.get(1).swapAxes(2, 3))
                  .addi(batch.mask())
                  .softmax(3);
          return batch.rows(
              attention.matMul(parts.get(2)).swapAxes(1, 2).reshape(-1, hidden), Index.CELLS);
        },
        projections);
  }

  @Override
  public Integer gelu(Integer input, float[] bias) {
    NDArray offsets = vector(bias);
    return step((_, in) -> Activation.gelu(in[0].add(offsets)), input);
  }

  @Override
  public Integer normalize(Integer input, float[] bias, Integer skipped, Norm norm) {
    NDArray offsets = vector(bias);
    NDArray scale = vector(norm.scale());
    NDArray shift = vector(norm.shift());
    Shape row = new Shape(bias.length);
    return step(
        (_, in) ->
            LayerNorm.layerNorm(in[0].add(in[1]).addi(offsets), row, scale, shift, norm.epsilon())
                .head(),
        input,
        skipped);
  }

  @Override
  public Integer firstTokens(Integer input) {
    needed.add(Index.FIRSTS);
    return step((batch, in) -> batch.rows(in[0], Index.FIRSTS), input);
  }

  @Override
  public Integer widen(Integer input) {
    return half ? step((_, in) -> in[0].toType(DataType.FLOAT32, true), input) : input;
  }

  @Override
  public Integer meanOfTokens(Integer input) {
    return step((batch, in) -> batch.shares().matMul(batch.rows(in[0], Index.GRID)), input);
  }

  @Override
  public Integer linear(Integer input, Matrix matrix, float[] bias) {
    NDArray factors = floats(matrix);
    NDArray offsets = weights.create(bias);
    return step((_, in) -> Linear.linear(in[0], factors, offsets).head(), input);
  }

  @Override
  public Integer tanh(Integer input) {
    return step((_, in) -> in[0].tanh(), input);
  }

  private Integer step(BiFunction<Batch, NDArray[], NDArray> formula, int... operands) {
    steps.add(new Step(formula, operands));
    return steps.size() - 1;
  }

  private NDArray floats(Matrix matrix) {
    return weights.create(matrix.values(), new Shape(matrix.rows(), matrix.columns()));
  }

  private NDArray vector(float[] values) {
    return narrowed(weights.create(values));
  }

  private NDArray narrowed(NDArray floats) {
    if (!half) {
      return floats;
    }
    try (floats) {
      return floats.toType(DataType.FLOAT16, true);
    }
  }
}
