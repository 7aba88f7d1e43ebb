package dev.gannet.inference.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Collects the rows of one request, which may come from several batches and workers. */
final class Request<I, R> {
  private final Work<I, R> work;
  private final CompletableFuture<R> result;
  private final float[][] rows;
  private final AtomicInteger missing;

  /** One input of a request. */
  record Input<I>(Request<I, ?> request, int index, int length) {
    I value() {
      return request.work.inputs().get(index);
    }

    BatchModel<I> model() {
      return request.work.model();
    }

    /** Whether its request was cancelled or has failed. */
    boolean isAbandoned() {
      return request.result.isDone();
    }

    void succeed(float[] row) {
      request.rows[index] = row;
      if (request.missing.decrementAndGet() == 0) {
        request.finish();
      }
    }

    void fail(Throwable cause) {
      request.result.completeExceptionally(cause);
    }
  }

  private Request(Work<I, R> work, CompletableFuture<R> result) {
    this.work = work;
    this.result = result;
    rows = new float[work.inputs().size()][];
    missing = new AtomicInteger(rows.length);
  }

  /** The inputs that complete {@code result} once each has its row. */
  static <I, R> List<Input<I>> inputs(Work<I, R> work, CompletableFuture<R> result) {
    Request<I, R> request = new Request<>(work, result);
    List<Input<I>> inputs = new ArrayList<>(work.inputs().size());
    for (I input : work.inputs()) {
      inputs.add(new Input<>(request, inputs.size(), work.model().length(input)));
    }
    if (inputs.isEmpty()) {
      request.finish();
    }
    return inputs;
  }

  private void finish() {
    try {
      result.complete(work.finish().apply(rows));
    } catch (RuntimeException e) {
      result.completeExceptionally(e);
    }
  }
}
