package dev.gannet.inference.onnx;

import ai.onnxruntime.OrtSession;
import dev.gannet.inference.batch.Batching;
import dev.gannet.inference.batch.RetryInHalves;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.PackedBatch;
import dev.gannet.inference.model.Tokens;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Runs the graph that {@link OnnxOperations} writes from a model's safetensors. */
final class FusedEncoder implements Encoder {
  /** Only pooling reads the padding on a GPU. */
  private static final double GPU_SPREAD = 8;

  private static final int MOST_GPU_INPUTS = 2048;

  private final OnnxSession session;
  private final String output;
  private final Batching batching;
  private final boolean gpu;

  FusedEncoder(ModelCard model, Target target) throws IOException {
    byte[] graph = OnnxOperations.write(model, target);
    session =
        new OnnxSession(
            target,
            (environment, options) -> {
              // The graph is already fused where that pays.
              options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.BASIC_OPT);
              return environment.createSession(graph, options);
            });
    output = session.outputs().keySet().iterator().next();
    gpu = target.isGpu();
    batching =
        gpu
            ? new Batching(target.batchTokens(), MOST_GPU_INPUTS, GPU_SPREAD)
            : new Batching(target.batchTokens(), Integer.MAX_VALUE, 1);
    if (gpu) {
      warmUp(model.maxTokens());
    }
  }

  /** Loads every kernel, and takes the device buffers that later batches reuse. */
  private void warmUp(int longestInput) {
    try {
      GpuShapes.samples(batching.tokens(), longestInput).forEach(this::encode);
    } catch (RetryInHalves _) {
      // Batches from this size on will be split.
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public Batching batching() {
    return batching;
  }

  @Override
  public float[][] encode(List<Tokens> inputs) {
    PackedBatch batch = gpu ? GpuShapes.rounded(inputs) : new PackedBatch(inputs, 1);
    OnnxSession.Feed feed =
        (name, tensors) -> {
          if (name.equals(OnnxOperations.SHARES)) {
            return tensors.of(batch.shares(), batch.size(), 1, batch.width());
          }
          PackedBatch.Index index = PackedBatch.Index.valueOf(name);
          int[] values = batch.values(index);
          return tensors.of(values, batch.shape(index, values));
        };
    return Arrays.copyOf(Encoder.rows(session.run(feed, output), batch.size()), inputs.size());
  }

  @Override
  public void close() {
    session.close();
  }
}
