package dev.gannet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsIT {
  @Test
  void aServerLogsJsonWhenItsFileSaysSo(@TempDir Path folder) throws Exception {
    try (Shell shell = new Shell(folder)) {
      shell.write("gannet.yaml", "log_format: json\nembedding_model: none\n");
      Shell.Running server = shell.start("serve", "--port", "0", "--config", "gannet.yaml");
      server.url();

      assertThat(Files.readAllLines(server.err()))
          .noneMatch(line -> line.startsWith("SLF4J"))
          .filteredOn(line -> line.contains("Vector search runs on"))
          .extracting(line -> Json.MAPPER.readTree(line).path("level").asString())
          .containsExactly("INFO");
    }
  }
}
