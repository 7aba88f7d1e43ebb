package dev.gannet.inference.batch;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.concurrent.Admission;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.telemetry.Span;
import dev.gannet.inference.batch.Request.Input;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/**
 * Runs the models of one device for all requests.
 *
 * <p>A request is admitted to its {@link Lane}, tokenized while earlier batches run, and queued as
 * single inputs. A free worker takes whatever fits in a batch at that moment: batches form because
 * workers are busy, never on a timer, so a lone request starts at once. The design follows
 * text-embeddings-inference, with turns for tenants added.
 *
 * <p>A GPU has one worker for all lanes. Elsewhere background lanes have workers of their own, at a
 * low priority, so that a query does not even wait for the passage under way.
 */
public final class Batcher implements AutoCloseable {
  /** Tokenizing this little is quicker than waking another thread to do it. */
  private static final int MOST_INLINE_TOKENS = 64;

  /** A longer request is tokenized by several threads. */
  private static final int LEAST_SHARE_TOKENS = 256;

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private final Map<Lane, Entrance> entrances = new EnumMap<>(Lane.class);
  private final List<Crew> crews = new ArrayList<>();
  private final Executor messengers = Pools.bounded("results", CORES, Integer.MAX_VALUE);
  private final boolean gpu;
  private final LongAdder batches = new LongAdder();
  private final LongAdder inputs = new LongAdder();
  private final LongAdder splits = new LongAdder();
  private volatile boolean closed;

  /** What has run so far, and how many batches had to be tried again in halves. */
  public record Counts(long batches, long inputs, long splits) {}

  /** A lane's way to its queue. Admission bounds the tokenizers' backlog. */
  private record Entrance(Admission admission, Executor tokenizers, BatchQueue queue) {}

  private record Crew(BatchQueue queue, ExecutorService workers) {}

  /** {@code batchTokens} is the size of a full batch, from which the queues' sizes follow. */
  public Batcher(int workers, int batchTokens, boolean gpu) {
    this.gpu = gpu;
    BatchQueue urgent = start(Pools.bounded("inference", workers, workers), workers);
    BatchQueue background =
        gpu ? urgent : start(Pools.background("bulk-inference", workers, workers), workers);
    for (Lane lane : Lane.values()) {
      Admission admission =
          new Admission(
              (long) workers * batchTokens * lane.batchesPerWorker(), lane == Lane.INGESTION);
      entrances.put(
          lane,
          lane.isBackground()
              ? new Entrance(
                  admission,
                  Pools.background("bulk-tokenizer", CORES, Integer.MAX_VALUE),
                  background)
              : new Entrance(
                  admission, Pools.bounded("tokenizer", CORES, Integer.MAX_VALUE), urgent));
    }
  }

  private BatchQueue start(ExecutorService threads, int workers) {
    BatchQueue queue = new BatchQueue();
    crews.add(new Crew(queue, threads));
    IntStream.range(0, workers).forEach(worker -> threads.execute(() -> work(queue, worker)));
    return queue;
  }

  /**
   * A guess at the tokens that a model with this limit reads of a text, and a little for the rest.
   */
  public static int estimate(String text, int limit) {
    return Math.min(limit, text.length() / 4) + text.length() / 64 + 4;
  }

  /**
   * Queues a request. If the lane is full, ingestion waits for room and all others are refused.
   * Cancelling the future drops the inputs that have not started.
   */
  public <I, R> CompletableFuture<R> submit(String tenant, Lane lane, Work<I, R> work) {
    long tokens = Math.max(1, work.tokens());
    Entrance entrance = requireNonNull(entrances.get(lane));
    Admission admission = entrance.admission();
    if (lane == Lane.INGESTION) {
      admission.enter(tenant, tokens);
    } else if (!admission.tryEnter(tenant, tokens)) {
      return CompletableFuture.failedFuture(GannetException.overloaded("texts for the model"));
    }
    Request<I, R> request = new Request<>(work, lane);
    // Ingestion sends each passage by itself, and its step has a span.
    if (lane != Lane.INGESTION) {
      var _ =
          Span.current()
              .child("inference")
              .with("gannet.texts", work.texts())
              .endWith(request.outcome());
    }
    var _ = request.outcome().whenComplete((_, _) -> admission.leave(tenant, tokens));

    Executor thread =
        tokens <= MOST_INLINE_TOKENS && !lane.isBackground()
            ? Runnable::run
            : entrance.tokenizers();
    int share = Math.ceilDiv(work.texts(), Math.clamp(tokens / LEAST_SHARE_TOKENS, 1, CORES));
    for (int first = 0; first < work.texts(); first += share) {
      int from = first;
      thread.execute(
          () -> {
            try {
              if (!entrance
                  .queue()
                  .add(
                      tenant, lane, request.tokenize(from, Math.min(from + share, work.texts())))) {
                throw shuttingDown();
              }
            } catch (RuntimeException | Error e) {
              request.outcome().completeExceptionally(e);
            }
          });
    }
    return request.outcome();
  }

  public Counts counts() {
    return new Counts(batches.sum(), inputs.sum(), splits.sum());
  }

  private void work(BatchQueue queue, int worker) {
    for (List<Input<?>> batch = queue.take(); !batch.isEmpty(); batch = queue.take()) {
      run(worker, batch.getFirst().model(), batch);
    }
  }

  private <I> void run(int worker, BatchModel<I> model, List<Input<?>> batch) {
    try {
      if (closed) {
        throw shuttingDown();
      }
      List<I> values = new ArrayList<>(batch.size());
      for (Input<?> input : batch) {
        @SuppressWarnings("unchecked") // A batch's inputs are all of one model.
        I value = (I) input.value();
        values.add(value);
      }
      long startedAt = System.nanoTime();
      float[][] rows = model.run(worker, values);
      BatchMetrics.record(batch, startedAt);
      batches.increment();
      inputs.add(batch.size());
      deliver(batch, rows);
    } catch (RetryInHalves e) {
      if (batch.size() == 1) {
        batch.getFirst().fail(e.whenAlone());
      } else {
        splits.increment();
        run(worker, model, batch.subList(0, batch.size() / 2));
        run(worker, model, batch.subList(batch.size() / 2, batch.size()));
      }
    } catch (RuntimeException | Error e) {
      batch.forEach(input -> input.fail(closed ? shuttingDown() : e));
    }
  }

  /** Waking many callers takes as long as a GPU's batch, so its worker leaves that to others. */
  private void deliver(List<Input<?>> batch, float[][] rows) {
    int share = gpu ? 16 : batch.size();
    for (int first = 0; first < batch.size(); first += share) {
      int from = first;
      Runnable wake =
          () -> {
            for (int i = from; i < Math.min(from + share, batch.size()); i++) {
              batch.get(i).succeed(rows[i]);
            }
          };
      if (gpu && batch.size() > 1) {
        messengers.execute(wake);
      } else {
        wake.run();
      }
    }
  }

  public static GannetException shuttingDown() {
    return new GannetException(ErrorCode.MODEL_UNAVAILABLE, "Gannet is shutting down.");
  }

  /** Fails what waits, and returns once no model is running. The other threads end when idle. */
  @Override
  public void close() {
    closed = true;
    for (Crew crew : crews) {
      crew.queue().close();
      // Only a worker that waits for a remote provider heeds the interrupt.
      crew.workers().shutdownNow();
      crew.workers().close();
    }
  }
}
