package dev.gannet.storage.objects;

import static dev.gannet.storage.objects.ObjectStoreContract.atOnce;
import static dev.gannet.storage.objects.ObjectStoreContract.bytes;
import static dev.gannet.storage.objects.ObjectStoreContract.put;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What goes over the wire, and the answers that a real server cannot be made to give. */
class S3RequestsTest {
  private record Request(String line, Headers headers) {}

  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Map<String, String> variables = new HashMap<>();
  private volatile Predicate<String> fails = _ -> false;
  private volatile int failure = 500;
  private HttpServer server;

  @TempDir Path folder;

  @BeforeEach
  void start() throws IOException {
    System.setProperty("aws.disableEc2Metadata", "true");
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::answer);
    server.start();
    variables.put("AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.getAddress().getPort());
    variables.put("AWS_REGION", "eu-west-1");
    variables.put("AWS_ACCESS_KEY_ID", "id");
    variables.put("AWS_SECRET_ACCESS_KEY", "secret");
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
      requests.add(new Request(line, exchange.getRequestHeaders()));
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      byte[] body = "<Result><UploadId>u</UploadId></Result>".getBytes(UTF_8);
      exchange.sendResponseHeaders(fails.test(line) ? failure : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private S3ObjectStore store() {
    return new S3ObjectStore(
        S3Settings.parse(
            "s3://bucket/p", name -> Optional.ofNullable(variables.get(name)), null, "alias/key"),
        folder,
        1 << 30);
  }

  private Stream<Headers> headers(String line) {
    return requests.stream().filter(request -> request.line().matches(line)).map(Request::headers);
  }

  @Test
  void everyUploadIsEncryptedAndChecksummed() throws IOException {
    try (S3ObjectStore store = store()) {
      store.write("small", bytes(9));
      put(store, "large", bytes(Transfers.PART_BYTES + 1));
    }
    assertThat(headers("PUT /bucket/p/small|POST /bucket/p/large\\?uploads"))
        .map(
            sent ->
                sent.getFirst("x-amz-server-side-encryption")
                    + " "
                    + sent.getFirst("x-amz-server-side-encryption-aws-kms-key-id"))
        .containsExactly("aws:kms alias/key", "aws:kms alias/key");
    assertThat(headers("PUT .*"))
        .map(sent -> sent.getFirst("Content-MD5"))
        .hasSize(3)
        .doesNotContainNull();
  }

  @Test
  void aFailedUploadIsAbortedAndNotCached() {
    fails = line -> line.contains("partNumber=2");
    try (S3ObjectStore store = store()) {
      assertThatThrownBy(() -> put(store, "large", bytes(Transfers.PART_BYTES + 1)))
          .hasMessageContaining("failing or overloaded (500)");
    }
    assertThat(requests.getLast().line()).isEqualTo("DELETE /bucket/p/large?uploadId=u");
    assertThat(folder.resolve("large")).doesNotExist();
  }

  @Test
  void threadsShareOneDownload() throws Exception {
    try (S3ObjectStore store = store()) {
      assertThat(atOnce(Collections.<Callable<Path>>nCopies(16, () -> store.fetch("a"))))
          .containsOnly(folder.resolve("a"));
    }
    assertThat(requests).hasSize(1);
  }

  @Test
  void aProxysNotFoundIsNoMissingObject() {
    fails = _ -> true;
    failure = 404;
    try (S3ObjectStore store = store()) {
      assertThatThrownBy(() -> store.fetch("a"))
          .isInstanceOf(GannetException.class)
          .hasMessageContaining("(404)");
    }
    assertThat(folder.resolve("drafts")).isEmptyDirectory();
  }

  @Test
  void anOutageIsNoMissingObjectAndSparesTheCache() throws IOException {
    try (S3ObjectStore store = store()) {
      put(store, "cached", bytes(9));
      server.stop(0);
      assertThatThrownBy(() -> store.fetch("a"))
          .hasMessageContainingAll("is unreachable", "AWS_ENDPOINT_URL");
      assertThatThrownBy(() -> store.read("a")).hasMessageContaining("is unreachable");
      assertThatThrownBy(store::tidy).hasMessageContaining("is unreachable");
      assertThat(store.fetch("cached")).hasBinaryContent(bytes(9));
    }
  }

  @Test
  void aSilentServerIsNotWaitedFor() throws IOException {
    server.createContext("/bucket/p/a", _ -> server.removeContext("/bucket/p/a"));
    try (S3ObjectStore store = store()) {
      store.write("a", bytes(9));
    }
    assertThat(requests)
        .singleElement()
        .satisfies(
            retry -> assertThat(retry.headers().getFirst("amz-sdk-request")).contains("attempt=2"));
  }

  @Test
  void aMissingRegionIsNamed() {
    assumeThat(System.getenv()).doesNotContainKeys("AWS_REGION", "AWS_CONFIG_FILE");
    assumeThat(Path.of(System.getProperty("user.home"), ".aws")).doesNotExist();
    variables.remove("AWS_REGION");
    try (S3ObjectStore store = store()) {
      assertThatThrownBy(store::check).hasMessageContaining("Set AWS_REGION");
    }
    assertThat(requests).isEmpty();
  }
}
