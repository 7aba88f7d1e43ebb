package dev.gannet.inference.torch;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.engine.PtEngine;
import dev.gannet.inference.NoTelemetry;
import dev.gannet.inference.device.Backend;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import java.io.IOException;

/** PyTorch through DJL, on the CPU or on CUDA. Its native library is not in the default install. */
public final class TorchBackend implements Backend {
  @Override
  public String describe() {
    return "PyTorch " + engine().getVersion();
  }

  @Override
  public String precision(Target target) {
    return target.isGpu() && target.fast() ? "float16" : "float32";
  }

  @Override
  public void check(Target target) throws IOException {
    try (NDManager manager = manager(target)) {
      manager.create(new float[] {1}).add(1).toFloatArray();
    } catch (RuntimeException | LinkageError e) {
      throw new IOException(
          target.isGpu()
              ? "PyTorch cannot use the GPU (PYTORCH_LIBRARY_PATH must name a CUDA build; see"
                  + " docs/models.md)"
              : "PyTorch's library does not load (`echo -Dpytorch >> .mvn/maven.config` adds it)",
          e);
    }
  }

  @Override
  public Encoder load(ModelCard model, Target target) throws IOException {
    if (model.isExport()) {
      throw new IOException("it is an ONNX export, which needs `inference_backend: onnx`");
    }
    NDManager manager = manager(target);
    try {
      return new TorchEncoder(model, target, manager);
    } catch (IOException | RuntimeException e) {
      manager.close();
      throw e;
    }
  }

  private static NDManager manager(Target target) {
    return engine().newBaseManager(target.isGpu() ? Device.gpu(target.gpu()) : Device.cpu());
  }

  private static Engine engine() {
    NoTelemetry.ensure();
    // Whole batches run side by side, one to a core.
    System.setProperty("ai.djl.pytorch.num_threads", "1");
    System.setProperty("ai.djl.pytorch.num_interop_threads", "1");
    return Engine.getEngine(PtEngine.ENGINE_NAME);
  }
}
