package dev.gannet.inference.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.Progress;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.Digests;
import dev.gannet.core.io.Disk;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Speaks the hub's download protocol. The token goes to the configured endpoint and nowhere else.
 */
final class HubClient implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int MOST_REDIRECTS = 8;
  private static final int MOST_FRUITLESS_ATTEMPTS = 3;
  private static final Pattern CHECKSUM = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");
  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}");

  /** A file at one commit. Its checksum is a SHA-256 if it is large, else a Git blob id. */
  record RemoteFile(String name, URI url, String commit, String checksum, long size) {}

  private final HubSettings settings;
  private final HttpClient http;

  HubClient(HubSettings settings) {
    this.settings = settings;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(15));
    URI proxy = settings.proxy();
    if (proxy != null) {
      builder.proxy(
          ProxySelector.of(
              new InetSocketAddress(proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort())));
    }
    this.http = builder.build();
  }

  /** Empty if the repository has no such file. */
  Optional<RemoteFile> describe(String repository, String revision, String name)
      throws IOException {
    URI url = settings.endpoint().resolve(repository + "/resolve/" + revision + "/" + name);
    List<HttpResponse<InputStream>> hops = follow("HEAD", url, 0);
    hops.getLast().body().close();
    if (hops.getLast().statusCode() == 404) {
      return Optional.empty();
    }
    requireSuccess(hops.getLast());
    String commit = header(hops, "x-repo-commit");
    String checksum = header(hops, "x-linked-etag", "etag").replaceAll("^W/|\"", "");
    String size = header(hops.reversed(), "x-linked-size", "content-length");
    // Both become file names, so nothing but hashes may pass.
    if (!COMMIT.matcher(commit).matches()
        || !CHECKSUM.matcher(checksum).matches()
        || !size.matches("\\d{1,18}")) {
      throw new IOException("the hub gave no commit, checksum or size for " + name);
    }
    return Optional.of(new RemoteFile(name, url, commit, checksum, Long.parseLong(size)));
  }

  /** Completes {@code partial} from wherever it stops, and verifies it. */
  void download(RemoteFile file, Path partial, Progress progress) throws IOException {
    int fruitless = 0;
    while (true) {
      long had = Files.exists(partial) ? Files.size(partial) : 0;
      try {
        if (had < file.size()) {
          append(file, partial, had, progress);
        }
        verify(file, partial);
        Disk.sync(partial);
        return;
      } catch (IOException e) {
        boolean advanced = Files.exists(partial) && Files.size(partial) > had;
        if (!advanced && ++fruitless == MOST_FRUITLESS_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private void append(RemoteFile file, Path partial, long from, Progress progress)
      throws IOException {
    HttpResponse<InputStream> response = follow("GET", file.url(), from).getLast();
    requireSuccess(response);
    boolean resumed = response.statusCode() == 206;
    try (InputStream in = response.body();
        OutputStream out =
            Files.newOutputStream(
                partial,
                StandardOpenOption.CREATE,
                resumed ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING)) {
      byte[] buffer = new byte[1 << 16];
      long done = resumed ? from : 0;
      for (int read; done < file.size() && (read = readPatiently(in, buffer)) >= 0; ) {
        out.write(buffer, 0, read);
        done += read;
        progress.update("Downloading " + file.name() + " (KB)", done >> 10, file.size() >> 10);
      }
      if (done < file.size()) {
        throw new EOFException("the download of " + file.name() + " was cut short");
      }
    }
  }

  /** The client's own timeout ends with the headers, and a stalled body would hang for ever. */
  private static int readPatiently(InputStream in, byte[] buffer) throws IOException {
    CompletableFuture<Void> done = new CompletableFuture<>();
    var _ =
        done.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
            .exceptionally(
                _ -> {
                  try {
                    in.close();
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                  return null;
                });
    try {
      return in.read(buffer);
    } finally {
      done.complete(null);
    }
  }

  private static void verify(RemoteFile file, Path partial) throws IOException {
    MessageDigest digest = Digests.named(file.checksum().length() == 64 ? "SHA-256" : "SHA-1");
    if (file.checksum().length() != 64) {
      digest.update(("blob " + file.size() + "\0").getBytes(UTF_8));
    }
    if (!Digests.ofFiles(digest, partial).equals(file.checksum())) {
      Files.delete(partial);
      throw new IOException(file.name() + " does not match its checksum");
    }
  }

  /** Every response on the way; only the last one's body is still open. */
  private List<HttpResponse<InputStream>> follow(String method, URI first, long from)
      throws IOException {
    List<HttpResponse<InputStream>> hops = new ArrayList<>();
    for (URI url = first; hops.size() < MOST_REDIRECTS; ) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(url)
              .method(method, HttpRequest.BodyPublishers.noBody())
              .timeout(PATIENCE)
              .header("Accept-Encoding", "identity");
      if (settings.token() != null && url.resolve("/").equals(settings.endpoint().resolve("/"))) {
        request.header("Authorization", "Bearer " + settings.token());
      }
      if (from > 0) {
        request.header("Range", "bytes=" + from + "-");
      }
      HttpResponse<InputStream> response = send(request.build());
      hops.add(response);
      Optional<String> location = response.headers().firstValue("location");
      if (response.statusCode() / 100 != 3 || location.isEmpty()) {
        return hops;
      }
      response.body().close();
      url = url.resolve(location.get());
    }
    throw new IOException("the hub redirects without end");
  }

  private HttpResponse<InputStream> send(HttpRequest request) throws IOException {
    try {
      return http.send(request, HttpResponse.BodyHandlers.ofInputStream());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (IOException e) {
      throw new IOException(
          request.uri().getHost() + " is unreachable (" + GannetException.reason(e) + ")", e);
    }
  }

  private static void requireSuccess(HttpResponse<InputStream> response) throws IOException {
    int status = response.statusCode();
    if (status / 100 != 2) {
      response.body().close();
      throw new IOException(
          "the hub answered "
              + status
              + (status == 401 || status == 403
                  ? ", so the name is wrong or the model needs HF_TOKEN"
                  : ""));
    }
  }

  /** The first of these headers that any hop has. */
  private static String header(List<HttpResponse<InputStream>> hops, String... names) {
    List<HttpHeaders> headers = hops.stream().map(HttpResponse::headers).toList();
    return Stream.of(names)
        .flatMap(name -> headers.stream().flatMap(hop -> hop.firstValue(name).stream()))
        .findFirst()
        .orElse("");
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
