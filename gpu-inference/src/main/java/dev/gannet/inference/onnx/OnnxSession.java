package dev.gannet.inference.onnx;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import ai.onnxruntime.providers.OrtCUDAProviderOptions;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.NoTelemetry;
import dev.gannet.inference.batch.RetryInHalves;
import dev.gannet.inference.device.Target;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A loaded graph. It runs on the calling thread, and several may call it at once. */
final class OnnxSession implements AutoCloseable {
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile(
          "Failed to allocate|Available memory of|out of memory|ALLOC_FAILED|bad_alloc");

  private final OrtEnvironment environment = environment();
  private final OrtSession session;

  /** Opens a graph from its bytes or its file. */
  @FunctionalInterface
  interface Source {
    OrtSession open(OrtEnvironment environment, OrtSession.SessionOptions options)
        throws OrtException;
  }

  /** Makes an input's tensor, by its name. */
  @FunctionalInterface
  interface Feed {
    OnnxTensor tensor(String name, Tensors tensors) throws OrtException;
  }

  /** Makes tensors in native memory that lasts for one run. */
  record Tensors(OrtEnvironment environment, Arena arena) {
    OnnxTensor of(int[] values, long... shape) throws OrtException {
      return OnnxTensor.createTensor(
          environment,
          bytes(arena.allocateFrom(ValueLayout.JAVA_INT, values)).asIntBuffer(),
          shape);
    }

    OnnxTensor of(long[] values, long... shape) throws OrtException {
      return OnnxTensor.createTensor(
          environment,
          bytes(arena.allocateFrom(ValueLayout.JAVA_LONG, values)).asLongBuffer(),
          shape);
    }

    OnnxTensor of(float[] values, long... shape) throws OrtException {
      return OnnxTensor.createTensor(
          environment,
          bytes(arena.allocateFrom(ValueLayout.JAVA_FLOAT, values)).asFloatBuffer(),
          shape);
    }

    private static ByteBuffer bytes(MemorySegment memory) {
      return memory.asByteBuffer().order(ByteOrder.nativeOrder());
    }
  }

  OnnxSession(Target target, Source source) throws IOException {
    try (OrtSession.SessionOptions options = options(target)) {
      environment.setTelemetry(false);
      session = source.open(environment, options);
    } catch (OrtException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  static OrtEnvironment environment() {
    NoTelemetry.ensure();
    // Failures arrive as exceptions, and would be printed as well.
    return OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
  }

  static OrtSession.SessionOptions options(Target target) throws OrtException {
    OrtSession.SessionOptions options = new OrtSession.SessionOptions();
    try {
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      // Whole batches run side by side, which needs no synchronisation inside an operator.
      options.setIntraOpNumThreads(1);
      // A memory plan is kept for every input shape, and shapes rarely repeat.
      options.setMemoryPatternOptimization(false);
      if (target.isGpu()) {
        // The provider's arena keeps device buffers from one run to the next.
        try (OrtCUDAProviderOptions cuda = new OrtCUDAProviderOptions(target.gpu())) {
          cuda.add("use_tf32", target.fast() ? "1" : "0");
          cuda.add("use_ep_level_unified_stream", "1");
          if (target.memoryBytes() > 0) {
            cuda.add("gpu_mem_limit", Long.toString(target.memoryBytes()));
          }
          options.addCUDA(cuda);
        }
      }
      return options;
    } catch (OrtException e) {
      options.close();
      throw e;
    }
  }

  Map<String, TensorInfo> inputs() throws IOException {
    try {
      return tensors(session.getInputInfo());
    } catch (OrtException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  Map<String, TensorInfo> outputs() throws IOException {
    try {
      return tensors(session.getOutputInfo());
    } catch (OrtException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Map<String, TensorInfo> tensors(Map<String, NodeInfo> values) {
    Map<String, TensorInfo> tensors = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          if (value.getInfo() instanceof TensorInfo tensor) {
            tensors.put(name, tensor);
          }
        });
    return tensors;
  }

  /** Returns one output's values in row-major order. */
  FloatBuffer run(Feed feed, String output) {
    Map<String, OnnxTensor> inputs = new HashMap<>();
    try (Arena arena = Arena.ofConfined()) {
      try {
        for (String name : session.getInputNames()) {
          inputs.put(name, feed.tensor(name, new Tensors(environment, arena)));
        }
        try (OrtSession.Result result = session.run(inputs, Set.of(output))) {
          return ((OnnxTensor) result.get(0)).getFloatBuffer();
        }
      } finally {
        OnnxValue.close(inputs);
      }
    } catch (OrtException e) {
      String reason = GannetException.reason(e);
      throw OUT_OF_MEMORY.matcher(reason).find()
          ? RetryInHalves.outOfMemory(e)
          : new GannetException(ErrorCode.MODEL_UNAVAILABLE, "The model failed: " + reason, e);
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
