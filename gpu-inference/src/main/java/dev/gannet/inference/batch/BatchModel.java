package dev.gannet.inference.batch;

import java.util.List;

/** A model as the {@link Batcher} sees it. */
public interface BatchModel<I> {
  Batching batching();

  /** In tokens. */
  int length(I input);

  /**
   * One row for each input. Each worker has a number of its own on the device, from 0.
   *
   * @throws RetryInHalves if smaller batches may succeed
   */
  float[][] run(int worker, List<I> batch);
}
