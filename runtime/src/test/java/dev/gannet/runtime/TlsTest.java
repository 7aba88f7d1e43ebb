package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jwt.JWTClaimsSet;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
  @TempDir static Path folder;
  private static X509Bundle authority;
  private static X509Bundle stranger;
  private static X509Bundle server;

  @BeforeAll
  static void issueCertificates() throws Exception {
    authority = certificate("authority").setIsCertificateAuthority(true).buildSelfSigned();
    stranger = certificate("authority").setIsCertificateAuthority(true).buildSelfSigned();
    server =
        write("ec", certificate("server").addSanIpAddress("127.0.0.1").buildIssuedBy(authority));
    write(
        "rsa",
        certificate("server").rsa2048().addSanIpAddress("127.0.0.1").buildIssuedBy(authority));
    write("ca", authority);
    write("stranger", stranger);
  }

  private static CertificateBuilder certificate(String name) {
    return new CertificateBuilder().subject("CN=" + name);
  }

  private static X509Bundle write(String name, X509Bundle bundle) throws IOException {
    Files.writeString(folder.resolve(name + ".crt"), bundle.getCertificatePathPEM());
    Files.writeString(folder.resolve(name + ".key"), bundle.getPrivateKeyPEM());
    return bundle;
  }

  /** Takes settings such as {@code TLS_KEY=ec.key}, whose files are in {@link #folder}. */
  private static Node start(String settings) {
    Map<String, String> variables = new HashMap<>();
    for (String setting : settings.split(" +", -1)) {
      String[] parts = setting.split("=", 2);
      boolean file = parts[1].matches(".*\\.(crt|key)");
      variables.put("GANNET_" + parts[0], file ? folder.resolve(parts[1]).toString() : parts[1]);
    }
    return TestCluster.shared().start(variables);
  }

  private static int status(String scheme, Node node, X509Bundle identity, String token)
      throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        identity == null ? null : identity.toKeyManagerFactory().getKeyManagers(),
        authority.toTrustManagerFactory().getTrustManagers(),
        null);
    try (HttpClient http = HttpClient.newBuilder().sslContext(context).build()) {
      return http.send(
              HttpRequest.newBuilder(
                      URI.create(scheme + "://127.0.0.1:" + node.port + "/v1/documents"))
                  .header("Authorization", "Bearer " + token)
                  .build(),
              HttpResponse.BodyHandlers.discarding())
          .statusCode();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ec", "rsa"})
  void withACertificateItSpeaksOnlyTls(String kind) throws Exception {
    try (Node node = start("TLS_CERTIFICATE=" + kind + ".crt TLS_KEY=" + kind + ".key")) {
      String token = node.textTenant().token();
      assertThat(status("https", node, null, token)).isEqualTo(200);
      assertThatThrownBy(() -> status("http", node, null, token)).isInstanceOf(IOException.class);
      assertThat(Serving.scheme(node.gannet.settings())).isEqualTo("https");
    }
  }

  @Test
  void mutualTlsNeedsTheAuthoritysCertificateAndStillAToken() throws Exception {
    try (Node node = start("TLS_CERTIFICATE=ec.crt TLS_KEY=ec.key TLS_CLIENT_CA=ca.crt")) {
      String token = node.textTenant().token();
      X509Bundle client = certificate("client").buildIssuedBy(authority);
      assertThat(status("https", node, client, token)).isEqualTo(200);
      assertThat(status("https", node, client, "none")).isEqualTo(401);
      for (X509Bundle refused :
          Arrays.asList(null, certificate("client").buildIssuedBy(stranger))) {
        assertThatThrownBy(() -> status("https", node, refused, token))
            .isInstanceOf(IOException.class);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ca.crt,127.0.0.1,HTTP 418",
    "stranger.crt,127.0.0.1,PKIX",
    "ca.crt,localhost,No name matching"
  })
  void aSignOnProvidersCertificateAndNameAreChecked(String trusted, String host, String outcome)
      throws Exception {
    Vertx vertx = EventLoops.create();
    try {
      int port =
          vertx
              .createHttpServer(
                  new HttpServerOptions()
                      .setSsl(true)
                      .setKeyCertOptions(KeyCertOptions.wrap(server.toKeyManagerFactory())))
              .requestHandler(request -> request.response().setStatusCode(418).end())
              .listen(0, "127.0.0.1")
              .await()
              .actualPort();
      String issuer = "https://" + host + ":" + port;
      JWTClaimsSet claims = new JWTClaimsSet.Builder().issuer(issuer).audience("gannet").build();
      String token =
          new JWSHeader(JWSAlgorithm.RS256).toBase64URL()
              + "."
              + claims.toPayload().toBase64URL()
              + ".AAAA";
      try (Node node =
          start("OIDC_AUDIENCE=gannet OIDC_ISSUER=" + issuer + " OIDC_CA=" + trusted)) {
        assertThat(
                new Client(node, "a", token).get("/v1/documents").error(503, "SIGN_ON_UNAVAILABLE"))
            .contains(outcome);
      }
    } finally {
      vertx.close().await();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TLS_CERTIFICATE=ec.crt                                     | also needs `tls_key`
          TLS_CLIENT_CA=ca.crt                                       | also needs `tls_certificate`
          TLS_CERTIFICATE=none.crt TLS_KEY=ec.key                    | `tls_certificate`.*does not exist
          TLS_CERTIFICATE=ec.key TLS_KEY=ec.key                      | `tls_certificate`.*must hold certificates
          TLS_CERTIFICATE=ec.crt TLS_KEY=ec.crt                      | `tls_key`.*must hold
          TLS_CERTIFICATE=ec.crt TLS_KEY=rsa.key                     | `tls_key`.*the certificate's
          TLS_CERTIFICATE=ec.crt TLS_KEY=ca.key                      | `tls_key`.*is not the key
          TLS_CERTIFICATE=ec.crt TLS_KEY=-----BEGIN-SECRET           | `tls_key` must be a file's path
          TLS_CERTIFICATE=ec.crt TLS_KEY=ec.key TLS_CLIENT_CA=ca.key | `tls_client_ca`.*must hold certificates
          OIDC_ISSUER=http://127.0.0.1                               | also needs `oidc_audience`
          OIDC_AUDIENCE=gannet                                       | also needs `oidc_issuer`
          """)
  void aBadSettingStopsTheStartAndIsNamed(String settings, String pattern) {
    assertThatThrownBy(() -> start(settings))
        .isInstanceOfSatisfying(
            GannetException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_SETTING))
        .hasMessageFindingMatch(pattern)
        .hasMessageNotContaining("-----");
  }
}
