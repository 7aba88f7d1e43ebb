package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.core.write.Author;
import dev.gannet.core.write.Receipt;
import dev.gannet.core.write.WriteResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Writes, when the model fails on one text or on all. */
class ModelFaultsTest {
  private final Client admin = TestCluster.shared().node().textTenant();
  private final AtomicInteger calls = new AtomicInteger();

  private Receipt write(ErrorCode failure, List<String> texts) {
    Embedder model =
        new Embedder() {
          @Override
          public Identity identity() {
            return new Identity("flaky", "flaky", 2);
          }

          @Override
          public Tokenizer tokenizer() {
            return Tokenizer.of(100, text -> IntStream.range(0, text.length()).toArray());
          }

          @Override
          public CompletableFuture<float[]> embedPassage(String tenant, String text) {
            calls.incrementAndGet();
            return text.contains("bad")
                ? CompletableFuture.failedFuture(new GannetException(failure, "No."))
                : CompletableFuture.completedFuture(new float[] {1, text.length()});
          }

          @Override
          public CompletableFuture<float[]> embedQuery(String tenant, String text) {
            throw new AssertionError();
          }

          @Override
          public CompletableFuture<Embeddings> embed(
              String tenant, List<String> all, Use use, boolean truncate) {
            throw new AssertionError();
          }
        };
    try (WiredWriter wired =
        new WiredWriter(TestCluster.shared(), () -> CompletableFuture.completedFuture(model))) {
      return wired.writer.write(
          admin.tenant(),
          Author.ADMIN,
          texts.stream()
              .map(text -> WiredWriter.put(Client.record(text, text + " bird")))
              .toList());
    }
  }

  @Test
  void aRefusedTextFailsItsDocumentAlone() {
    assertThat(write(ErrorCode.INVALID_REQUEST, List.of("one", "bad", "two")).results())
        .extracting(WriteResult::status)
        .containsExactly(
            WriteResult.Status.CREATED, WriteResult.Status.FAILED, WriteResult.Status.CREATED);
    assertThat(admin.find("bird")).containsExactlyInAnyOrder("one", "two");
    assertThat(calls).hasValue(3);
  }

  @Test
  void anOutageEndsTheBatchAtOnceAndPublishesNothing() {
    assertThatThrownBy(
            () -> write(ErrorCode.MODEL_UNAVAILABLE, List.of("one", "bad", "two", "three")))
        .hasFieldOrPropertyWithValue("code", ErrorCode.MODEL_UNAVAILABLE);
    assertThat(admin.find("bird")).isEmpty();
    assertThat(calls).hasValue(2);
  }
}
