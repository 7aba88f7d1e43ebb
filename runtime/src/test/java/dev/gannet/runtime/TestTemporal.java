package dev.gannet.runtime;

import dev.gannet.servers.TemporalServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** One real Temporal for all tests, which keep apart by the prefix of their task queues. */
final class TestTemporal {
  private static TemporalServer shared;

  private TestTemporal() {}

  static synchronized TemporalServer server() {
    if (shared == null) {
      try {
        Path folder =
            Files.createDirectories(TestCluster.shared().objects().resolveSibling("temporal"));
        shared = new TemporalServer(folder);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  static Map<String, String> variables() {
    return Map.of(
        "GANNET_TEMPORAL_ADDRESS",
        server().address(),
        "GANNET_TEMPORAL_QUEUE_PREFIX",
        UUID.randomUUID() + "-");
  }
}
