package dev.gannet.ingest.temporal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.error.Spelling;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.ingestion.RunRequest;
import dev.gannet.core.ingestion.Runner;
import dev.gannet.core.io.Digests;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each run a workflow. It connects on first use, so a process that only searches never does.
 */
public final class TemporalRunner implements Runner, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TemporalRunner.class);

  /** The most that may pass between recording a run and starting its workflow. */
  private static final Duration LONGEST_LAUNCH = Duration.ofSeconds(30);

  private final TemporalSettings settings;
  private final Supplier<String> catalogKey;
  private @Nullable TemporalConnection connection;

  public TemporalRunner(TemporalSettings settings, Supplier<String> catalogKey) {
    this.settings = settings;
    this.catalogKey = catalogKey;
  }

  synchronized TemporalConnection connection() {
    if (connection == null) {
      connection = new TemporalConnection(settings, catalogKey.get(), false);
    }
    return connection;
  }

  /** Ids are not encrypted, so a document's appears only as a hash. */
  @Override
  public String workflowId(String id, String tenant, RunRequest request) {
    String subject =
        request.kind() == RunRequest.Kind.DOCUMENT
            ? ":"
                + Digests.sha256(requireNonNull(request.subject()).getBytes(UTF_8)).substring(0, 16)
            : "";
    String source = request.isOnIndex() ? "" : ":" + Spelling.shorten(request.connection());
    String kind =
        request.kind() == RunRequest.Kind.DOCUMENT
            ? "doc"
            : request.kind().name().toLowerCase(Locale.ROOT);
    return kind + ":" + tenant + source + subject + ":" + id;
  }

  @Override
  public void launch(Run run) {
    start(
        RunWorkflow.typeOf(run.request().kind()),
        WorkflowOptions.newBuilder()
            .setWorkflowId(run.workflow())
            .setPriority(Routing.priority(run.tenant(), run.priority())),
        new RunInput(run.id(), run.tenant(), settings.routing(), run.priority(), 0));
  }

  /** One in each hour, however many nodes ask. */
  @Override
  public void cleanUp() {
    start(
        Workflows.CleanUpWorkflow.TYPE,
        WorkflowOptions.newBuilder()
            .setWorkflowId(
                settings.routing().queuePrefix()
                    + "clean-up:"
                    + Instant.now().truncatedTo(ChronoUnit.HOURS))
            .setWorkflowIdReusePolicy(
                WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
            .setWorkflowExecutionTimeout(Duration.ofHours(1)),
        settings.routing());
  }

  private void start(String type, WorkflowOptions.Builder options, Object input) {
    WorkflowStub workflow =
        connection()
            .client()
            .newUntypedWorkflowStub(
                type, options.setTaskQueue(settings.routing().queue(TaskQueue.DISCOVERY)).build());
    try {
      var _ = connection().call(() -> workflow.start(input));
    } catch (WorkflowExecutionAlreadyStarted e) {
      LOG.debug("The workflow has started already", e);
    }
  }

  @Override
  public void wake(Run run) {
    if (run.workflow() != null) {
      try {
        connection().client().newUntypedWorkflowStub(run.workflow()).signal(RunWorkflow.WAKE);
      } catch (WorkflowException | StatusRuntimeException | GannetException e) {
        LOG.debug("Ingestion {} will notice the change by itself", run.id(), e);
      }
    }
  }

  @Override
  public Optional<String> whyStranded(Run run) {
    String workflow = requireNonNull(run.workflow());
    try {
      Optional<WorkflowExecutionInfo> found = find(workflow);
      if (found.isEmpty() && workflow.endsWith(Firing.CHILD)) {
        // A firing records its run before it starts the child.
        found = find(workflow.substring(0, workflow.length() - Firing.CHILD.length()));
      }
      if (found.isEmpty()) {
        return Optional.of("Temporal has no workflow for it.")
            .filter(_ -> run.createdAt().plus(LONGEST_LAUNCH).isBefore(Instant.now()));
      }
      return found
          .filter(
              info ->
                  info.hasCloseTime()
                      && info.getStatus()
                          != WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW)
          .map(
              info ->
                  "Its workflow ended in Temporal as "
                      + info.getStatus().name().replace("WORKFLOW_EXECUTION_STATUS_", "")
                      + ".");
    } catch (StatusRuntimeException | GannetException _) {
      return Optional.empty();
    }
  }

  private Optional<WorkflowExecutionInfo> find(String workflow) {
    try {
      return Optional.of(describe(workflow));
    } catch (StatusRuntimeException e) {
      if (TemporalConnection.isRefusal(e, Status.Code.NOT_FOUND)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private WorkflowExecutionInfo describe(String workflow) {
    return connection()
        .client()
        .getWorkflowServiceStubs()
        .blockingStub()
        .withDeadlineAfter(2, TimeUnit.SECONDS)
        .describeWorkflowExecution(
            DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace(settings.namespace())
                .setExecution(WorkflowExecution.newBuilder().setWorkflowId(workflow))
                .build())
        .getWorkflowExecutionInfo();
  }

  @Override
  public synchronized void close() {
    if (connection != null) {
      connection.close();
    }
  }
}
