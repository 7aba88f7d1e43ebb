package dev.gannet.inference.batch;

import dev.gannet.core.telemetry.Counter;
import dev.gannet.core.telemetry.Histogram;
import dev.gannet.core.telemetry.Metrics;
import dev.gannet.inference.batch.Request.Input;
import java.util.List;

/** What batches add to the metrics. */
final class BatchMetrics {
  private static final Histogram SIZES =
      new Histogram(
          "gannet_inference_batch_size", "Inputs in a batch.", Histogram.Scale.COUNT, "lane");
  private static final Histogram WAITS =
      new Histogram(
          "gannet_inference_queue_wait_seconds",
          "The longest that an input of a batch was queued.",
          Histogram.Scale.REQUEST,
          "lane");
  private static final Histogram RUNS =
      new Histogram(
          "gannet_inference_batch_seconds",
          "The model's time on a batch.",
          Histogram.Scale.REQUEST,
          "lane");
  private static final Counter TOKENS =
      new Counter(
          "gannet_inference_tokens_total", "Tokens that models read, without padding.", "lane");
  private static final Counter EMBEDDINGS =
      new Counter("gannet_embeddings_total", "Vectors that models made.", "lane");

  private BatchMetrics() {}

  /** For a batch that has just succeeded. Its inputs are all of one lane. */
  static void record(List<Input<?>> batch, long startedAt) {
    long tokens = 0;
    long longestWait = 0;
    for (Input<?> input : batch) {
      tokens += input.length();
      longestWait = Math.max(longestWait, startedAt - input.queuedAt());
    }
    Lane lane = batch.getFirst().request().lane();
    String label = Metrics.label(lane);
    RUNS.recordNanos(System.nanoTime() - startedAt, label);
    SIZES.record(batch.size(), label);
    WAITS.recordNanos(longestWait, label);
    TOKENS.add(tokens, label);
    if (lane != Lane.RERANK) {
      EMBEDDINGS.add(batch.size(), label);
    }
  }
}
