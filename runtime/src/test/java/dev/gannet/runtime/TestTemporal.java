package dev.gannet.runtime;

import dev.gannet.core.io.Disk;
import dev.gannet.servers.TemporalServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** One real Temporal for all tests, which keep apart by the prefix of their task queues. */
final class TestTemporal {
  /** Also in the replay test. */
  static final String PAYLOAD_KEY = "the-key-of-the-recorded-histories";

  private static TemporalServer shared;

  private TestTemporal() {}

  static synchronized TemporalServer server() {
    if (shared == null) {
      try {
        Path folder = Files.createTempDirectory("gannet-temporal");
        shared = new TemporalServer(folder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(folder)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /** What Temporal's own command prints. */
  static String command(String... arguments) {
    return server().run(arguments).orElseThrow();
  }

  static Map<String, String> variables() {
    return Map.of(
        "GANNET_TEMPORAL_ADDRESS",
        server().address(),
        "GANNET_TEMPORAL_QUEUE_PREFIX",
        UUID.randomUUID() + "-",
        "GANNET_TEMPORAL_PAYLOAD_KEYS",
        PAYLOAD_KEY);
  }

  private static void stop(Path folder) {
    try {
      try (TemporalServer server = shared) {
        if (System.getProperty("gannet.histories") != null) {
          Histories.record(server, Path.of(System.getProperty("gannet.histories")));
        }
      }
      Disk.deleteTree(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
