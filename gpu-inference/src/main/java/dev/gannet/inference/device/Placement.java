package dev.gannet.inference.device;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.batch.Batcher;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where this process runs its models.
 *
 * @param targets the CPU, or each GPU
 * @param explanation what was chosen and why, for a person
 * @param missesGpu whether a GPU is there, and wanted, but cannot be used
 */
public record Placement(
    Backend backend, List<Target> targets, String explanation, boolean missesGpu) {
  /** The device that an operator asks for. */
  public enum Device {
    AUTO,
    CPU,
    CUDA
  }

  public static Placement choose(
      Backend backend, Device device, boolean fast, long gpuMemoryBytes) {
    String whyCpu = "`device` is cpu";
    List<String> gpus = List.of();
    if (device != Device.CPU) {
      try {
        gpus = CudaDriver.gpus();
        return of(
            backend,
            IntStream.range(0, gpus.size())
                .mapToObj(gpu -> new Target(gpu, fast, gpuMemoryBytes))
                .toList(),
            "CUDA (" + String.join(", ", gpus) + ")",
            device == Device.CUDA ? "`device` is cuda" : "a usable GPU was found",
            false);
      } catch (IOException e) {
        whyCpu = GannetException.reason(e);
        if (device == Device.CUDA) {
          throw new GannetException(
              ErrorCode.MODEL_UNAVAILABLE,
              "`device` is cuda, but "
                  + whyCpu
                  + ". Set GANNET_DEVICE to auto or cpu to run without a GPU.",
              e);
        }
      }
    }
    try {
      return of(
          backend, List.of(new Target(Target.CPU, fast, 0)), "the CPU", whyCpu, !gpus.isEmpty());
    } catch (IOException e) {
      throw new GannetException(
          ErrorCode.MODEL_UNAVAILABLE,
          "Models cannot run, because " + GannetException.reason(e) + ".",
          e);
    }
  }

  private static Placement of(
      Backend backend, List<Target> targets, String where, String why, boolean missesGpu)
      throws IOException {
    for (Target target : targets) {
      backend.check(target);
    }
    return new Placement(
        backend,
        targets,
        backend.describe()
            + " on "
            + where
            + " in "
            + backend.precision(targets.getFirst())
            + ", because "
            + why,
        missesGpu);
  }

  public boolean isGpu() {
    return targets.getFirst().isGpu();
  }

  /** One worker for each GPU, or for each core. */
  public Batcher newBatcher() {
    return new Batcher(
        isGpu() ? targets.size() : Runtime.getRuntime().availableProcessors(),
        targets.getFirst().batchTokens(),
        isGpu());
  }
}
