package dev.gannet.inference.torch;

import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.batch.Batching;
import dev.gannet.inference.batch.RetryInHalves;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.PackedBatch;
import dev.gannet.inference.model.Tokens;
import dev.gannet.inference.model.Transformer;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Runs the steps of {@link TorchOperations}, and frees each result after its last use. */
final class TorchEncoder implements Encoder {
  /** Attention reads the padding, and its cost is quadratic. */
  private static final double GPU_SPREAD = 2;

  private final NDManager weights;
  private final TorchOperations operations;
  private final List<TorchOperations.Step> steps;
  private final int[] lastUse;
  private final Batching batching;

  TorchEncoder(ModelCard model, Target target, NDManager weights) throws IOException {
    this.weights = weights;
    operations = new TorchOperations(weights, target.isGpu() && target.fast());
    Transformer.describe(model, operations);
    steps = operations.steps();
    lastUse = new int[steps.size()];
    for (int step = 0; step < steps.size(); step++) {
      for (int operand : steps.get(step).operands()) {
        lastUse[operand] = step;
      }
    }
    // On the CPU, the order of a float product's sums follows the number of its rows.
    batching =
        target.isGpu()
            ? new Batching(target.batchTokens(), Integer.MAX_VALUE, GPU_SPREAD)
            : Batching.ONE_AT_A_TIME;
  }

  @Override
  public Batching batching() {
    return batching;
  }

  @Override
  public float[][] encode(List<Tokens> inputs) {
    // Every result descends from the batch's tensors, and so belongs to this manager.
    try (NDManager memory = weights.newSubManager()) {
      TorchOperations.Batch batch = operations.upload(new PackedBatch(inputs, 1), memory);
      NDArray[] results = new NDArray[steps.size()];
      for (int step = 0; step < results.length; step++) {
        int[] operands = steps.get(step).operands();
        try (NDScope _ = new NDScope()) {
          results[step] =
              steps
                  .get(step)
                  .formula()
                  .apply(
                      batch,
                      IntStream.of(operands).mapToObj(i -> results[i]).toArray(NDArray[]::new));
          NDScope.unregister(results[step]);
        }
        for (int operand : operands) {
          if (lastUse[operand] == step) {
            results[operand].close();
          }
        }
      }
      return Encoder.rows(
          FloatBuffer.wrap(results[results.length - 1].toFloatArray()), inputs.size());
    } catch (EngineException e) {
      String reason = GannetException.reason(e);
      throw reason.contains("out of memory") || reason.contains("ALLOC_FAILED")
          ? RetryInHalves.outOfMemory(e)
          : new GannetException(ErrorCode.MODEL_UNAVAILABLE, "The model failed: " + reason, e);
    }
  }

  @Override
  public void close() {
    weights.close();
  }
}
