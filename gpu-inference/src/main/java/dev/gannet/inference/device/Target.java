package dev.gannet.inference.device;

/**
 * Where and how one copy of a model runs.
 *
 * @param gpu its number among the visible ones, or {@link #CPU}
 * @param fast whether to compute in 8-bit integers on a CPU and 16-bit floats on a GPU
 * @param memoryBytes the most that it may take of a GPU, or 0 for no limit
 */
public record Target(int gpu, boolean fast, long memoryBytes) {
  public static final int CPU = -1;

  public boolean isGpu() {
    return gpu != CPU;
  }

  /**
   * A full batch. A core is at its best with one passage's tokens, and small batches spread over
   * the cores. A GPU needs a few milliseconds of work.
   */
  public int batchTokens() {
    return isGpu() ? 32 << 10 : 256;
  }
}
