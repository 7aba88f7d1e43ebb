package dev.gannet.inference.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.error.ErrorCode;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An input is a letter for its sender and its length, such as {@code a10}. */
@org.junit.jupiter.api.Timeout(30)
class BatcherTest {
  private final BlockingQueue<List<String>> started = new LinkedBlockingQueue<>();
  private final Semaphore mayFinish = new Semaphore(0);
  private final Batcher batcher = new Batcher(1, 100, true);
  private final BatchModel<String> model = model(new Batching(100, 8, 1.5));
  private volatile int memory = Integer.MAX_VALUE;

  @AfterEach
  void close() {
    mayFinish.release(10_000);
    batcher.close();
  }

  private BatchModel<String> model(Batching batching) {
    return new BatchModel<>() {
      @Override
      public Batching batching() {
        return batching;
      }

      @Override
      public int length(String input) {
        return Integer.parseInt(input.substring(1));
      }

      @Override
      public float[][] run(int worker, List<String> batch) {
        if (batch.stream().mapToInt(this::length).sum() > memory) {
          throw RetryInHalves.outOfMemory(new IOException("full"));
        }
        started.add(batch);
        mayFinish.acquireUninterruptibly();
        return batch.stream().map(input -> new float[] {length(input)}).toArray(float[][]::new);
      }
    };
  }

  /** Claims to be small, so that it is queued by the time this returns. */
  private CompletableFuture<float[][]> submit(BatchModel<String> on, Lane lane, String... inputs) {
    return batcher.submit(inputs[0].substring(0, 1), lane, work(on, 1, inputs));
  }

  private static Work<String, float[][]> work(
      BatchModel<String> on, long tokens, String... inputs) {
    return new Work<>(on, 1, tokens, _ -> List.of(inputs), results -> results.getFirst().rows());
  }

  private CompletableFuture<float[][]> query(String... inputs) {
    return submit(model, Lane.QUERY, inputs);
  }

  /** Also shows that a lone request starts without waiting for company. */
  private void occupyTheWorker() throws InterruptedException {
    var _ = query("z1");
    assertThat(started.take()).containsExactly("z1");
  }

  private List<String> next() throws InterruptedException {
    mayFinish.release();
    return started.take();
  }

  @Test
  void waitingRequestsShareBatchesByLengthBudgetAndModel() throws InterruptedException {
    occupyTheWorker();
    CompletableFuture<float[][]> several = query("a10", "a60", "a20");
    var _ = submit(model(model.batching()), Lane.QUERY, "a5");
    var _ = query("a30", "a12");
    assertThat(next()).containsExactly("a10", "a20", "a30");
    assertThat(next()).containsExactly("a60");
    assertThat(next()).containsExactly("a5");
    assertThat(several.join()).isDeepEqualTo(new float[][] {{10}, {60}, {20}});
  }

  @Test
  void aTenantWithALongQueueDoesNotHoldBackAnother() throws InterruptedException {
    occupyTheWorker();
    var _ = query("a60", "a60", "a60", "a60", "a60");
    assertThat(next()).containsExactly("a60");
    var _ = query("b60", "b60");
    assertThat(List.of(next(), next(), next(), next()).toString())
        .isEqualTo("[[a60], [b60], [a60], [b60]]");
  }

  @Test
  void urgentLanesGoFirstButStarveNoOther() throws InterruptedException {
    occupyTheWorker();
    var _ = submit(model, Lane.RERANK, "r100");
    var _ = query(Collections.nCopies(20, "q100").toArray(String[]::new));
    for (int batch = 0; batch < 16; batch++) {
      assertThat(next()).containsExactly("q100");
    }
    assertThat(next()).containsExactly("r100");
    assertThat(next()).containsExactly("q100");
  }

  @Test
  void offAGpuAQueryDoesNotWaitForThePassageUnderWay() throws InterruptedException {
    try (Batcher cpu = new Batcher(1, 100, false)) {
      var _ = cpu.submit("t", Lane.INGESTION, work(model, 90, "p90"));
      assertThat(started.take()).containsExactly("p90");
      var _ = cpu.submit("t", Lane.QUERY, work(model, 5, "q5"));
      assertThat(started.take()).containsExactly("q5");
      mayFinish.release(2);
    }
  }

  @Test
  void theNextRequestIsTokenizedWhileABatchRuns() throws InterruptedException {
    occupyTheWorker();
    CountDownLatch tokenized = new CountDownLatch(1);
    var _ =
        batcher.submit(
            "t",
            Lane.INGESTION,
            new Work<>(
                model,
                1,
                90,
                _ -> {
                  tokenized.countDown();
                  return List.of("p90");
                },
                results -> results));
    tokenized.await();
    assertThat(next()).containsExactly("p90");
  }

  @Test
  void abandonedWorkNeverRuns() throws InterruptedException {
    occupyTheWorker();
    query("a10", "a10").cancel(false);
    var _ = query("b10");
    assertThat(next()).containsExactly("b10");
  }

  @Test
  void aRetryDoesNotQueueBehindTheWorkThatItReplaces() throws InterruptedException {
    occupyTheWorker();
    query("a60", "a60", "a60", "a60").cancel(false);
    var _ = query("a60");
    var _ = query("b60", "b60");
    assertThat(next()).containsExactly("a60");
  }

  @Test
  void aFullLaneRefusesItsTenantAloneAndRecovers() throws InterruptedException {
    occupyTheWorker();
    CompletableFuture<?> flood = batcher.submit("a", Lane.QUERY, work(model, 1_000_000, "a1"));
    assertThatThrownBy(query("a1")::join)
        .cause()
        .hasFieldOrPropertyWithValue("code", ErrorCode.OVERLOADED);
    assertThat(query("b1")).isNotDone();
    flood.cancel(false);
    assertThat(query("a1")).isNotDone();
  }

  @Test
  void runningOutOfMemorySplitsTheBatchAndFailsOnlyWhatCannotFit() throws InterruptedException {
    occupyTheWorker();
    memory = 12;
    List<CompletableFuture<float[][]>> results =
        Stream.of("a6", "a5", "a13", "a7", "a12").map(this::query).toList();
    mayFinish.release(100);
    assertThat(Stream.of(0, 1, 3, 4).map(i -> results.get(i).join()[0][0]))
        .containsExactly(6f, 5f, 7f, 12f);
    assertThatThrownBy(results.get(2)::join)
        .hasMessageContaining("ran out of memory on a single text");
  }

  @Test
  void aClosedBatcherFailsItsRequests() {
    batcher.close();
    assertThatThrownBy(query("a1")::join).hasMessageContaining("shutting down");
  }
}
