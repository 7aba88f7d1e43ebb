package dev.gannet.ingest.temporal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Workflow;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Replays histories that were recorded on a real Temporal. If this fails, workflows that are
 * running during an upgrade would be stuck: guard the change with {@link Workflow#getVersion}, and
 * keep the files.
 */
class ReplayTest {
  private static final Path FOLDER = Path.of("src/test/resources/histories");
  private static final String RECORDED_WITH = "the-key-of-the-recorded-histories";

  static List<Path> histories() throws IOException {
    try (Stream<Path> files =
        Files.list(Path.of(System.getProperty("gannet.root"), "ingest-worker").resolve(FOLDER))) {
      return files.sorted().toList();
    }
  }

  private static WorkflowExecutionHistory read(Path file) {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      WorkflowExecutionHistory history =
          WorkflowExecutionHistory.fromJson(new String(in.readAllBytes(), UTF_8));
      return new WorkflowExecutionHistory(
          history.getHistory(),
          history
              .getEvents()
              .getFirst()
              .getWorkflowExecutionStartedEventAttributes()
              .getWorkflowId());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void replay(Path file, List<Class<?>> workflows) throws Exception {
    WorkflowClientOptions client =
        WorkflowClientOptions.newBuilder()
            .setDataConverter(PayloadCipher.converter(List.of(RECORDED_WITH, "n".repeat(32))))
            .build();
    try (TestWorkflowEnvironment environment =
        TestWorkflowEnvironment.newInstance(
            TestEnvironmentOptions.newBuilder().setWorkflowClientOptions(client).build())) {
      Worker worker =
          environment.newWorker(
              "replay",
              WorkerOptions.newBuilder().setDefaultDeadlockDetectionTimeout(60_000).build());
      worker.registerWorkflowImplementationTypes(workflows.toArray(Class<?>[]::new));
      worker.replayWorkflowExecution(read(file));
    }
  }

  @ParameterizedTest
  @MethodSource("histories")
  void aRecordedHistoryReplays(Path file) {
    assertThatCode(() -> replay(file, Workflows.ALL)).doesNotThrowAnyException();
  }

  @Test
  void everyWorkflowHasAHistory() throws IOException {
    assertThat(
            histories().stream()
                .map(
                    file ->
                        read(file)
                            .getEvents()
                            .getFirst()
                            .getWorkflowExecutionStartedEventAttributes()
                            .getWorkflowType()
                            .getName())
                .distinct())
        .hasSameSizeAs(Workflows.ALL);
  }

  @Test
  void anIncompatibleWorkflowFailsToReplay() throws IOException {
    Path sync =
        histories().stream()
            .filter(file -> file.endsWith("source_ingestion-continued_as_new.json.gz"))
            .findAny()
            .orElseThrow();
    assertThatThrownBy(() -> replay(sync, List.of(WaitsBeforeEachBatch.class)))
        .hasStackTraceContaining("NonDeterministicException");
  }

  /** A small change, made without a version. */
  public static final class WaitsBeforeEachBatch extends RunLoop implements RunWorkflow.SourceSync {
    @Override
    io.temporal.workflow.Promise<BatchWorkflow.Outcome> start(BatchInput batch) {
      Workflow.sleep(Duration.ofSeconds(1));
      return super.start(batch);
    }
  }
}
