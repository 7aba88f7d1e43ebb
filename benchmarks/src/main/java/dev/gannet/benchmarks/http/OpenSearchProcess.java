package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.core.Progress;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.io.Digests;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.examples.Expander;

/** Downloads OpenSearch and its k-NN plugin from Maven Central, and runs one node on loopback. */
final class OpenSearchProcess {
  static final String VERSION = "3.5.0";
  private static final String SERVER =
      "distribution/integ-test-zip/opensearch/3.5.0/opensearch-3.5.0.zip";
  private static final String SERVER_SHA_256 =
      "b676ad392c95a94d8d2bd8785b8b922c7811536daf6a9ec0c7277a34bd8a17a9";
  private static final String PLUGIN = "plugin/opensearch-knn/3.5.0.0/opensearch-knn-3.5.0.0.zip";
  private static final String PLUGIN_SHA_256 =
      "99fdf3ac9ef95974e276298b83a58532bf21ba13bd5fd96a4b59465b7e613309";
  private static final String NOBODY = "65534";
  private static final Duration LONGEST_START = Duration.ofMinutes(3);

  private OpenSearchProcess() {}

  /** Returns its port once it answers. It stops with the workspace. */
  static int start(Workspace workspace, Progress progress) throws IOException {
    progress.update("Starting OpenSearch", 0, 1);
    Path home = workspace.folder().resolve("opensearch-" + VERSION);
    new Expander().expand(download(SERVER, SERVER_SHA_256), workspace.folder());
    new Expander().expand(download(PLUGIN, PLUGIN_SHA_256), home.resolve("plugins/opensearch-knn"));
    Files.createDirectories(home.resolve("logs"));
    int port = freePort();
    List<String> command = new ArrayList<>();
    // OpenSearch refuses to run as root.
    if (System.getProperty("user.name").equals("root")) {
      Files.setPosixFilePermissions(
          workspace.folder(), PosixFilePermissions.fromString("rwx--x--x"));
      Workspace.run("chown", "-R", NOBODY, home.toString());
      command.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
    }
    command.addAll(
        List.of(
            "bash",
            "bin/opensearch",
            "-Ediscovery.type=single-node",
            "-Enetwork.host=127.0.0.1",
            "-Ehttp.port=" + port,
            "-Etransport.port=" + freePort(),
            "-Ecluster.routing.allocation.disk.threshold_enabled=false"));
    Path log = workspace.folder().resolve("opensearch.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("OPENSEARCH_JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("OPENSEARCH_JAVA_OPTS", "-Xms4g -Xmx4g");
    builder.environment().put("OPENSEARCH_TMPDIR", home.resolve("logs").toString());
    awaitAnswer(workspace.start(builder), port, log);
    progress.update("Starting OpenSearch", 1, 1);
    return port;
  }

  private static void awaitAnswer(Process process, int port, Path log) throws IOException {
    long deadline = System.nanoTime() + LONGEST_START.toNanos();
    while (true) {
      try {
        Connection.call(
            port, Connection.request("GET /_cluster/health?wait_for_status=green", "", ""));
        return;
      } catch (IOException e) {
        if (!process.isAlive() || System.nanoTime() > deadline) {
          List<String> lines = Files.readAllLines(log);
          throw new IOException(
              "it did not start: " + lines.subList(Math.max(0, lines.size() - 5), lines.size()), e);
        }
        Futures.pause(Duration.ofMillis(500));
      }
    }
  }

  private static Path download(String artifact, String sha256) throws IOException {
    Path file = Workspace.cache().resolve(Path.of(artifact).getFileName());
    String url =
        System.getenv().getOrDefault("MVNW_REPOURL", "https://repo.maven.apache.org/maven2")
            + "/org/opensearch/"
            + artifact;
    if (Files.notExists(file)) {
      Workspace.run("curl", "-fsSL", "--retry", "3", "-o", file.toString(), url);
    }
    if (!Digests.ofFiles(Digests.named("SHA-256"), file).equals(sha256)) {
      Files.delete(file);
      throw new IOException(url + " does not have the expected checksum; try again");
    }
    return file;
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
