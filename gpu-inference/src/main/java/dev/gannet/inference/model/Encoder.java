package dev.gannet.inference.model;

import dev.gannet.inference.batch.Batching;
import java.nio.FloatBuffer;
import java.util.List;

/** One model on one device. Several threads may call it at once. */
public interface Encoder extends AutoCloseable {
  Batching batching();

  /**
   * Each input's pooled vector or logits. The batch must be one that {@link #batching} allows.
   *
   * @throws RetryInHalves if the device's memory does not hold the batch
   */
  float[][] encode(List<Tokens> batch);

  @Override
  void close();

  /** Cuts a row-major result into one row for each input. */
  static float[][] rows(FloatBuffer values, int inputs) {
    float[][] rows = new float[inputs][values.remaining() / inputs];
    for (float[] row : rows) {
      values.get(row);
    }
    return rows;
  }
}
