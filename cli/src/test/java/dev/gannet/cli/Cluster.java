package dev.gannet.cli;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.access.Role;
import dev.gannet.runtime.Settings;
import dev.gannet.runtime.Tokens;
import dev.gannet.servers.S3Server;
import dev.gannet.servers.ServerProcess;
import dev.gannet.servers.TemporalServer;
import dev.gannet.storage.objects.S3ObjectStore;
import dev.gannet.storage.objects.S3Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two servers and two workers, each a process with its own folder, on one PostgreSQL, S3 and
 * Temporal.
 */
final class Cluster implements AutoCloseable {
  private static final String JVM = "-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1";

  /** Small processes that start quickly, and that Temporal soon misses. */
  static final Map<String, String> NIMBLE =
      Map.of(
          "JAVA_OPTS", JVM,
          "GANNET_HEARTBEAT_TIMEOUT", "4s",
          "GANNET_METADATA_TIMEOUT", "10s");

  /** One process, which keeps its name, folder and port through restarts. */
  final class Node {
    final String name;
    final int port = ServerProcess.freePort();
    private final boolean serves;
    private List<String> options = List.of();
    private Shell.@Nullable Running running;

    private Node(String name, boolean serves) {
      this.name = name;
      this.serves = serves;
    }

    String url() {
      return "http://127.0.0.1:" + port;
    }

    Caller with(String token) {
      return new Caller(url(), token);
    }

    /** Starts it unless it runs with these options, and does not wait. */
    void launch(String... wanted) throws IOException {
      if (running != null && running.process().isAlive() && options.equals(List.of(wanted))) {
        return;
      }
      if (running != null) {
        running.kill();
      }
      options = List.of(wanted);
      List<String> words =
          new ArrayList<>(serves ? List.of("serve", "--port=" + port) : List.of("worker"));
      words.addAll(options);
      running = command(name, words.toArray(String[]::new));
    }

    void awaitReady() throws Exception {
      running().awaitLine(serves ? "Gannet is serving" : "Gannet is working");
      if (serves) {
        Eventually.await(name + " is ready", () -> Caller.isReady(url()));
      }
    }

    void start() throws Exception {
      launch();
      awaitReady();
    }

    Shell.Running running() {
      return requireNonNull(running);
    }

    String log() throws IOException {
      return running == null ? "" : Files.readString(running.err());
    }
  }

  final List<Node> servers = List.of(new Node("server-1", true), new Node("server-2", true));
  final List<Node> workers = List.of(new Node("worker-1", false), new Node("worker-2", false));
  final List<Node> nodes = Stream.concat(servers.stream(), workers.stream()).toList();
  final Shell shell;
  final GatedEmbedder embedder;
  final CrashablePostgres postgres;
  final S3Server s3;
  final TemporalServer temporal;

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  /** Starts what the nodes need, and no node. */
  Cluster(Path folder) throws Exception {
    try {
      temporal = own(new TemporalServer(Files.createDirectories(folder.resolve("temporal"))));
      s3 = own(new S3Server(folder.resolve("s3")));
      postgres = own(new CrashablePostgres(folder.resolve("postgres")));
      embedder = own(new GatedEmbedder());
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    shell = own(new Shell(folder));
    shell.environment.putAll(NIMBLE);
    shell.environment.putAll(s3.environment());
    shell.environment.putAll(
        Map.of(
            "GANNET_DATABASE_URL", postgres.url(),
            "GANNET_TEMPORAL_ADDRESS", temporal.address(),
            "GANNET_DRAIN_DELAY", "4s",
            // So while the embedder holds a run back, each worker has exactly one of its batches.
            "GANNET_SYNC_BATCHES", "2",
            "GANNET_EMBED_SLOTS", "1"));
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  /** Starts a command as if on the machine of that name. */
  Shell.Running command(String machine, String... arguments) throws IOException {
    shell.environment.putAll(embedder.environment(machine));
    return shell.start(
        Stream.concat(Stream.of(arguments), Stream.of("--data", machine)).toArray(String[]::new));
  }

  /**
   * Runs a command to its end. The classes that it loads are archived, so that later processes
   * start sooner.
   */
  void runWithoutTemporal(String... arguments) throws Exception {
    shell.environment.remove("GANNET_TEMPORAL_ADDRESS");
    shell.environment.put("JAVA_OPTS", JVM + " -XX:ArchiveClassesAtExit=classes.jsa");
    Shell.Running running = command("alone", arguments);
    shell.environment.put("GANNET_TEMPORAL_ADDRESS", temporal.address());
    shell.environment.put("JAVA_OPTS", JVM + " -XX:SharedArchiveFile=classes.jsa");
    running.finish().ok();
  }

  String token(String tenant, Role role, String subject, String... groups) {
    return Tokens.issue(
        new Settings(shell.folder.resolve("test"), null, shell.environment),
        List.of(tenant),
        role,
        subject,
        List.of(groups),
        false,
        Duration.ofHours(1));
  }

  /** The names in the bucket that start so. */
  List<String> objects(String prefix) throws IOException {
    Map<String, String> variables = s3.environment();
    S3Settings bucket =
        S3Settings.parse(
            requireNonNull(variables.get("GANNET_OBJECT_STORE")),
            name -> Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty()),
            null,
            null);
    List<String> names = new ArrayList<>();
    try (S3ObjectStore store = new S3ObjectStore(bucket, shell.folder.resolve("test/objects"), 0)) {
      store.list(prefix, entry -> names.add(entry.name()));
    }
    return names;
  }

  @Override
  public void close() throws IOException {
    nodes.stream().map(node -> node.running).filter(Objects::nonNull).forEach(Shell.Running::kill);
    try {
      while (!parts.isEmpty()) {
        parts.pop().close();
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
