package dev.gannet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Temporal's development server, which keeps its state in a folder. */
public final class TemporalServer implements AutoCloseable {
  private final Path program = Programs.require("temporal", "conda-forge's temporalio-cli");
  private final int port = ServerProcess.freePort();
  private final ServerProcess process;

  /** Returns once it is ready. */
  public TemporalServer(Path folder) {
    ProcessBuilder command =
        new ProcessBuilder(
            program.toString(),
            "server",
            "start-dev",
            "--headless",
            "--ip=127.0.0.1",
            "--port=" + port,
            "--http-port=" + ServerProcess.freePort(),
            "--metrics-port=" + ServerProcess.freePort(),
            "--db-filename=temporal.db",
            "--log-level=error",
            "--dynamic-config-value=frontend.enableServerVersionCheck=false",
            "--dynamic-config-value=matching.enableFairness=true");
    process =
        new ServerProcess(
            command,
            folder,
            () -> run("operator", "namespace", "describe", "-n", "default").isPresent());
    process.start();
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  /** What Temporal's own command prints for this server, if it succeeds. */
  public Optional<String> run(String... arguments) {
    List<String> words = new ArrayList<>(List.of(program.toString()));
    words.addAll(List.of(arguments));
    words.add("--address=" + address());
    try {
      Process command = new ProcessBuilder(words).redirectErrorStream(true).start();
      String output = new String(command.getInputStream().readAllBytes(), UTF_8);
      return command.onExit().join().exitValue() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public ServerProcess process() {
    return process;
  }

  @Override
  public void close() {
    process.close();
  }
}
