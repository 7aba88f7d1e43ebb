package dev.gannet.ingest.temporal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.uber.m3.tally.NoopScope;
import com.uber.m3.tally.Scope;
import com.uber.m3.tally.ScopeCloseException;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.temporal.api.errordetails.v1.NamespaceNotFoundFailure;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowServiceException;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.StatusUtils;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A client of Temporal that encrypts what it sends. Creating it contacts nothing. */
public final class TemporalConnection implements AutoCloseable {
  /** For callers whom someone is waiting on. Workers keep the SDK's longer patience. */
  private static final Duration SHORT_PATIENCE = Duration.ofSeconds(3);

  private final TemporalSettings settings;
  private final WorkflowServiceStubs service;
  private final WorkflowClient client;
  private final Scope metrics;

  TemporalConnection(TemporalSettings settings, String catalogKey, boolean patient) {
    this.settings = settings;
    WorkflowServiceStubsOptions.Builder options =
        WorkflowServiceStubsOptions.newBuilder().setTarget(settings.address());
    String apiKey = settings.apiKey();
    if (apiKey != null) {
      options.addApiKey(() -> apiKey);
    }
    if (settings.tls()) {
      options.setSslContext(tls(settings));
    } else {
      options.setEnableHttps(false);
    }
    if (!patient) {
      options.setRpcRetryOptions(
          RpcRetryOptions.newBuilder()
              .setExpiration(SHORT_PATIENCE)
              .setMaximumInterval(SHORT_PATIENCE.dividedBy(4))
              .validateBuildWithDefaults());
    }
    metrics = patient ? SdkMetrics.scope(settings.routing()) : new NoopScope();
    service =
        WorkflowServiceStubs.newServiceStubs(
            options
                .setMetricsScope(metrics)
                .setConnectionBackoffResetFrequency(Duration.ofSeconds(2))
                .build());
    List<String> keys =
        Stream.concat(settings.payloadKeys().stream(), Stream.of(TemporalSettings.CATALOG_KEY))
            .map(key -> key.equals(TemporalSettings.CATALOG_KEY) ? catalogKey : key)
            .toList();
    client =
        WorkflowClient.newInstance(
            service,
            WorkflowClientOptions.newBuilder()
                .setNamespace(settings.namespace())
                .setDataConverter(PayloadCipher.converter(keys))
                .build());
  }

  /** The server's certificate must name the host of the address. */
  private static SslContext tls(TemporalSettings settings) {
    try {
      SslContextBuilder tls = GrpcSslContexts.forClient();
      if (settings.authority() != null) {
        tls.trustManager(settings.authority().toFile());
      }
      if (settings.certificate() != null) {
        tls.keyManager(
            settings.certificate().toFile(), requireNonNull(settings.privateKey()).toFile());
      }
      return tls.build();
    } catch (IOException | IllegalArgumentException e) {
      throw new GannetException(
          ErrorCode.INVALID_SETTING,
          "`temporal_ca`, `temporal_certificate` and `temporal_key` must be PEM files, the key in"
              + " PKCS #8: "
              + GannetException.reason(e)
              + ".");
    }
  }

  /** Throws unless Temporal answers, and has the namespace. */
  public static void check(TemporalSettings settings) {
    try (TemporalConnection connection = new TemporalConnection(settings, "unused", false)) {
      connection.check();
    }
  }

  void check() {
    var _ =
        call(
            () ->
                service
                    .blockingStub()
                    .withDeadlineAfter(SHORT_PATIENCE.toSeconds() * 2, TimeUnit.SECONDS)
                    .describeNamespace(
                        DescribeNamespaceRequest.newBuilder()
                            .setNamespace(settings.namespace())
                            .build()));
  }

  /**
   * A namespace that is not found has the same code as a workflow, and proves nothing about one.
   */
  static boolean isRefusal(StatusRuntimeException failure, Status.Code code) {
    return failure.getStatus().getCode() == code
        && !StatusUtils.hasFailure(failure, NamespaceNotFoundFailure.class);
  }

  WorkflowClient client() {
    return client;
  }

  /** Words a failure of the connection. */
  <T> T call(Supplier<T> request) {
    try {
      return request.get();
    } catch (StatusRuntimeException | WorkflowServiceException e) {
      Status status = Status.fromThrowable(e);
      Throwable root = status.getCause();
      while (root != null && root.getCause() != null) {
        root = root.getCause();
      }
      String reason =
          root == null
              ? requireNonNullElse(status.getDescription(), status.getCode().name())
              : GannetException.reason(root);
      throw new GannetException(
          ErrorCode.TEMPORAL_UNAVAILABLE,
          "Could not use %s (%s). Check that it runs, and the `temporal_` settings."
              .formatted(settings, reason.lines().findFirst().orElse("")),
          e);
    }
  }

  @Override
  public void close() {
    service.shutdownNow();
    try {
      metrics.close();
    } catch (ScopeCloseException e) {
      throw new IllegalStateException(e);
    }
  }
}
