package dev.gannet.ingest.run;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.write.Receipt;
import dev.gannet.core.write.Write;
import dev.gannet.ingest.step.BatchLimit;
import dev.gannet.ingest.step.StagePolicy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Groups writes into batches and publishes each by itself, so that search works during a long load
 * and an interrupted one keeps what it finished. Several batches are in flight, so that some are
 * parsed, cut or published while others keep the model busy.
 */
final class BatchPipeline implements AutoCloseable {

  private static final int BATCH_WRITES = 4000;

  private static final int IN_FLIGHT = StagePolicy.batchesForThisMachine();

  private final Function<List<Write>, Supplier<Receipt>> publisher;
  private final Consumer<Receipt> onPublished;
  private final ExecutorService threads = Pools.background("batches", IN_FLIGHT, IN_FLIGHT);
  private final Deque<CompletableFuture<Receipt>> inFlight = new ArrayDeque<>();
  private List<Write> batch = new ArrayList<>();
  private final BatchLimit limit = new BatchLimit(BATCH_WRITES);

  /**
   * Both callbacks run on the caller's thread, in the order of the batches.
   *
   * @param publisher gives the task that publishes a batch on another thread
   */
  BatchPipeline(Function<List<Write>, Supplier<Receipt>> publisher, Consumer<Receipt> onPublished) {
    this.publisher = publisher;
    this.onPublished = onPublished;
  }

  void add(Write write, long writeWeight) {
    if (limit.startsBatch(writeWeight) && !batch.isEmpty()) {
      send();
    }
    batch.add(write);
  }

  /** Returns once everything added is published. */
  void drain() {
    if (!batch.isEmpty()) {
      send();
    }
    while (!inFlight.isEmpty()) {
      awaitOldest();
    }
  }

  private void send() {
    if (inFlight.size() == IN_FLIGHT) {
      awaitOldest();
    }
    inFlight.add(CompletableFuture.supplyAsync(publisher.apply(batch), threads));
    batch = new ArrayList<>();
  }

  private void awaitOldest() {
    onPublished.accept(Futures.await(inFlight.remove()));
  }

  @Override
  public void close() {
    threads.close();
  }
}
