package dev.gannet.inference.batch;

/**
 * Which inputs may share a batch. One input always may, however long.
 *
 * @param tokens the most that a batch holds, with every input padded to the longest
 * @param spread how many times longer than the shortest the longest may be
 */
public record Batching(int tokens, int inputs, double spread) {
  public static final Batching ONE_AT_A_TIME = new Batching(1, 1, 1);

  /** Padding inputs shorter than this costs less than running them apart. */
  private static final int SHORT = 32;

  boolean allows(int count, int shortest, int longest) {
    return count <= inputs
        && (long) count * longest <= tokens
        && longest <= (spread == 1 ? shortest : Math.max(SHORT, shortest) * spread);
  }
}
