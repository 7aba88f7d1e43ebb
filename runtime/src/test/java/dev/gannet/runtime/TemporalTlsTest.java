package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.error.GannetException;
import dev.gannet.ingest.temporal.TemporalConnection;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeNamespaceResponse;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.GetSystemInfoResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Signs in as Temporal Cloud documents it: TLS with a client certificate, or with the API key as a
 * bearer token. The development server has neither, so a front end of its protocol stands in.
 */
class TemporalTlsTest {
  private static final String API_KEY = "secret-api-key";
  @TempDir static Path folder;
  private static Server mutual;
  private static Server keyed;

  @BeforeAll
  static void start() throws Exception {
    X509Bundle authority =
        write(
            "ca",
            new CertificateBuilder()
                .subject("CN=ca")
                .setIsCertificateAuthority(true)
                .buildSelfSigned());
    write(
        "stranger",
        new CertificateBuilder()
            .subject("CN=ca")
            .setIsCertificateAuthority(true)
            .buildSelfSigned());
    write("client", new CertificateBuilder().subject("CN=client").buildIssuedBy(authority));
    X509Bundle server =
        new CertificateBuilder()
            .subject("CN=server")
            .addSanIpAddress("127.0.0.1")
            .buildIssuedBy(authority);
    TlsServerCredentials.Builder tls =
        TlsServerCredentials.newBuilder().keyManager(server.toKeyManagerFactory().getKeyManagers());
    keyed = serve(tls, "Bearer " + API_KEY);
    mutual =
        serve(
            tls.trustManager(authority.toTrustManagerFactory().getTrustManagers())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE),
            null);
  }

  private static X509Bundle write(String name, X509Bundle bundle) throws IOException {
    Files.writeString(folder.resolve(name + ".crt"), bundle.getCertificatePathPEM());
    Files.writeString(folder.resolve(name + ".key"), bundle.getPrivateKeyPEM());
    return bundle;
  }

  private static Server serve(TlsServerCredentials.Builder tls, String authorization)
      throws IOException {
    return NettyServerBuilder.forAddress(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), tls.build())
        .addService(
            new WorkflowServiceGrpc.WorkflowServiceImplBase() {
              @Override
              public void getSystemInfo(
                  GetSystemInfoRequest request, StreamObserver<GetSystemInfoResponse> response) {
                response.onNext(GetSystemInfoResponse.getDefaultInstance());
                response.onCompleted();
              }

              @Override
              public void describeNamespace(
                  DescribeNamespaceRequest request,
                  StreamObserver<DescribeNamespaceResponse> response) {
                response.onNext(DescribeNamespaceResponse.getDefaultInstance());
                response.onCompleted();
              }
            })
        .intercept(
            new ServerInterceptor() {
              @Override
              public <Q, A> ServerCall.Listener<Q> interceptCall(
                  ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                if (Objects.equals(
                    authorization,
                    headers.get(
                        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)))) {
                  return next.startCall(call, headers);
                }
                call.close(
                    Status.UNAUTHENTICATED.withDescription("Request unauthorized."),
                    new Metadata());
                return new ServerCall.Listener<>() {};
              }
            })
        .build()
        .start();
  }

  @AfterAll
  static void stop() {
    mutual.shutdownNow();
    keyed.shutdownNow();
  }

  private static void check(Server server, String host, String settings) {
    Map<String, String> variables =
        new HashMap<>(Map.of("GANNET_TEMPORAL_ADDRESS", host + ":" + server.getPort()));
    for (String setting : settings.split(" ", -1)) {
      String[] parts = setting.split("=", 2);
      variables.put(
          "GANNET_TEMPORAL_" + parts[0],
          parts[1].contains(".") ? folder.resolve(parts[1]).toString() : parts[1]);
    }
    TemporalConnection.check(
        IngestionSettings.temporal(new Settings(folder, null, variables)).orElseThrow());
  }

  @Test
  void aClientCertificateOrAnApiKeySignsIn() {
    assertThatCode(
            () -> check(mutual, "127.0.0.1", "CA=ca.crt CERTIFICATE=client.crt KEY=client.key"))
        .doesNotThrowAnyException();
    assertThatCode(() -> check(keyed, "127.0.0.1", "CA=ca.crt API_KEY=" + API_KEY))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "keyed, 127.0.0.1, CA=ca.crt API_KEY=secret-wrong, unauthorized",
    "keyed, 127.0.0.1, CA=stranger.crt API_KEY=secret-api-key, (?i)signature|certif",
    "keyed, 127.0.0.1, API_KEY=secret-api-key, certif",
    "keyed, localhost, CA=ca.crt API_KEY=secret-api-key, localhost found",
    "mutual, 127.0.0.1, CA=ca.crt, Could not use",
    "mutual, 127.0.0.1, CA=ca.crt CERTIFICATE=client.crt KEY=absent.key, PEM files"
  })
  void aWrongKeyAuthorityOrNameIsRefused(
      String server, String host, String settings, String pattern) {
    assertThatThrownBy(() -> check(server.equals("keyed") ? keyed : mutual, host, settings))
        .isInstanceOf(GannetException.class)
        .hasMessageFindingMatch(pattern)
        .hasMessageNotContaining("secret");
  }
}
