package dev.gannet.inference;

import dev.gannet.inference.device.Placement;
import dev.gannet.inference.hub.HubSettings;
import org.jspecify.annotations.Nullable;

/**
 * How a process runs its models.
 *
 * @param fast whether to trade a little precision for speed
 * @param gpuMemoryBytes the most for each model on each GPU, or 0 for no limit
 * @param queryPrefix null for the model's own, as is {@code passagePrefix}
 */
public record InferenceSettings(
    HubSettings hub,
    Library library,
    Placement.Device device,
    boolean fast,
    long gpuMemoryBytes,
    long queryCacheBytes,
    @Nullable String queryPrefix,
    @Nullable String passagePrefix) {
  /** The back ends. */
  public enum Library {
    ONNX,
    PYTORCH
  }
}
