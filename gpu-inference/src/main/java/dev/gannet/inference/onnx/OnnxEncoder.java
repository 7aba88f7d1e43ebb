package dev.gannet.inference.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.NoTelemetry;
import dev.gannet.inference.model.BertModel;
import java.io.IOException;
import java.nio.IntBuffer;
import java.util.Map;

/** Runs a BERT encoder on the calling thread. Several threads may call it at once. */
public final class OnnxEncoder implements AutoCloseable {
  private final OrtEnvironment environment;
  private final OrtSession session;

  public OnnxEncoder(BertModel model) throws IOException {
    NoTelemetry.ensure();
    byte[] graph = BertGraph.write(model);
    environment = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR);
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      environment.setTelemetry(false);
      // Whole texts run side by side, which needs no synchronisation inside an operator.
      options.setIntraOpNumThreads(1);
      // A memory plan is kept for every input length, and lengths rarely repeat.
      options.setMemoryPatternOptimization(false);
      session = environment.createSession(graph, options);
    } catch (OrtException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  public float[] encode(int[] tokenIds) {
    try (OnnxTensor input =
            OnnxTensor.createTensor(
                environment, IntBuffer.wrap(tokenIds), new long[] {1, tokenIds.length});
        OrtSession.Result result = session.run(Map.of(BertGraph.INPUT, input))) {
      return ((float[][]) result.get(0).getValue())[0];
    } catch (OrtException e) {
      throw new GannetException(
          ErrorCode.MODEL_UNAVAILABLE, "The embedding model failed: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (OrtException e) {
      throw new IllegalStateException(e);
    }
  }
}
