package dev.gannet.inference.onnx;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtProvider;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.device.Backend;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import java.io.IOException;

/** ONNX Runtime, on the CPU or on CUDA. */
public final class OnnxBackend implements Backend {
  @Override
  public String describe() {
    return "ONNX Runtime " + OnnxSession.environment().getVersion();
  }

  @Override
  public String precision(Target target) {
    return !target.fast() ? "float32" : target.isGpu() ? "float16" : "int8";
  }

  @Override
  public void check(Target target) throws IOException {
    try {
      OnnxSession.environment();
      if (target.isGpu() && !OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA)) {
        throw new IOException(
            "this build lacks ONNX Runtime's CUDA library (`echo -Dcuda >> .mvn/maven.config` adds"
                + " it)");
      }
      OnnxSession.options(target).close();
    } catch (OrtException | LinkageError e) {
      throw new IOException(
          "ONNX Runtime does not load"
              + (target.isGpu() ? " its CUDA library; see docs/models.md" : "")
              + " ("
              + GannetException.reason(e).strip()
              + ")",
          e);
    }
  }

  @Override
  public Encoder load(ModelCard model, Target target) throws IOException {
    return model.isExport() ? new ExportEncoder(model, target) : new FusedEncoder(model, target);
  }
}
