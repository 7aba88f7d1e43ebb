package dev.gannet.inference.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** Collects the rows of one request, which may come from several batches and workers. */
final class Request<I, R> {
  private final Work<I, R> work;
  private final Lane lane;
  private final CompletableFuture<R> outcome = new CompletableFuture<>();
  private final AtomicReferenceArray<Work.Result<I>> results;

  /** The texts not yet tokenized, and the inputs that have no row. */
  private final AtomicInteger missing;

  /** One input of a request. */
  record Input<I>(
      Request<I, ?> request, Work.Result<I> text, int index, int length, long queuedAt) {
    I value() {
      return text.inputs().get(index);
    }

    BatchModel<I> model() {
      return request.work.model();
    }

    /** Whether its request was cancelled or has failed. */
    boolean isAbandoned() {
      return request.outcome.isDone();
    }

    void succeed(float[] row) {
      text.rows()[index] = row;
      if (request.missing.decrementAndGet() == 0) {
        request.finish();
      }
    }

    void fail(Throwable cause) {
      request.outcome.completeExceptionally(cause);
    }
  }

  Request(Work<I, R> work, Lane lane) {
    this.lane = lane;
    this.work = work;
    results = new AtomicReferenceArray<>(work.texts());
    missing = new AtomicInteger(work.texts());
    if (work.texts() == 0) {
      finish();
    }
  }

  Lane lane() {
    return lane;
  }

  CompletableFuture<R> outcome() {
    return outcome;
  }

  /** The inputs of these texts. It stops early if the request is abandoned. */
  List<Input<I>> tokenize(int from, int to) {
    List<Input<I>> inputs = new ArrayList<>(to - from);
    for (int text = from; text < to && !outcome.isDone(); text++) {
      List<I> values = work.tokenize().apply(text);
      Work.Result<I> result = new Work.Result<>(values, new float[values.size()][]);
      results.set(text, result);
      missing.addAndGet(values.size() - 1);
      for (int index = 0; index < values.size(); index++) {
        inputs.add(
            new Input<>(
                this, result, index, work.model().length(values.get(index)), System.nanoTime()));
      }
    }
    return inputs;
  }

  private void finish() {
    try {
      outcome.complete(
          work.finish().apply(IntStream.range(0, work.texts()).mapToObj(results::get).toList()));
    } catch (RuntimeException e) {
      outcome.completeExceptionally(e);
    }
  }
}
