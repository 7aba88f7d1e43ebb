package dev.gannet.inference.onnx;

import dev.gannet.inference.batch.Batching;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.PackedBatch;
import dev.gannet.inference.model.Tokens;
import java.io.IOException;
import java.util.List;

/** Runs the graph that {@link OnnxOperations} writes from a model's safetensors. */
final class FusedEncoder implements Encoder {
  /** Only pooling reads the padding on a GPU. */
  private static final double GPU_SPREAD = 8;

  private final OnnxSession session;
  private final String output;
  private final Batching batching;

  FusedEncoder(ModelCard model, Target target) throws IOException {
    byte[] graph = OnnxOperations.write(model, target);
    session =
        new OnnxSession(
            target, (environment, options) -> environment.createSession(graph, options));
    output = session.outputs().keySet().iterator().next();
    batching =
        new Batching(target.batchTokens(), Integer.MAX_VALUE, target.isGpu() ? GPU_SPREAD : 1);
  }

  @Override
  public Batching batching() {
    return batching;
  }

  @Override
  public float[][] encode(List<Tokens> inputs) {
    PackedBatch batch = new PackedBatch(inputs);
    OnnxSession.Feed feed =
        (name, tensors) -> {
          if (name.equals(OnnxOperations.SHARES)) {
            return tensors.of(batch.shares(), batch.size(), 1, batch.longest());
          }
          PackedBatch.Index index = PackedBatch.Index.valueOf(name);
          int[] values = batch.values(index);
          return tensors.of(values, batch.shape(index, values));
        };
    return Encoder.rows(session.run(feed, output), batch.size());
  }

  @Override
  public void close() {
    session.close();
  }
}
