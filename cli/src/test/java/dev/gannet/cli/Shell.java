package dev.gannet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the real launcher in a working folder, and ends whatever it left running. */
final class Shell implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("gannet.root"));

  record Outcome(int exitCode, String out, String err) {
    String ok() {
      assertThat(exitCode).as(out + err).isZero();
      return out;
    }

    /** The one line in which it explained its failure. */
    String complaint() {
      assertThat(exitCode).isNotZero();
      assertThat(err).doesNotContain("\tat ");
      List<String> lines = err.lines().filter(line -> line.startsWith("gannet: ")).toList();
      assertThat(lines).as(err).hasSize(1);
      return lines.getFirst();
    }
  }

  record Running(Process process, Path out, Path err) {
    Outcome finish() throws Exception {
      return new Outcome(process.waitFor(), Files.readString(out), Files.readString(err));
    }

    /** Waits until its output has a line that starts so, and returns the rest of that line. */
    String awaitLine(String start) throws Exception {
      while (true) {
        boolean alive = process.isAlive();
        Optional<String> line =
            Files.readString(out).lines().filter(each -> each.startsWith(start)).findFirst();
        if (line.isPresent()) {
          return line.get().substring(start.length());
        }
        assertThat(alive).as(Files.readString(err)).isTrue();
        Thread.sleep(20);
      }
    }

    /** Ends it as {@code kill -9} does. */
    void kill() {
      process.destroyForcibly().onExit().join();
    }

    String url() throws Exception {
      return awaitLine("Gannet is serving ");
    }
  }

  final Path folder;
  final Map<String, String> environment = new HashMap<>();

  /** The words that each command starts with. */
  List<String> launcher = List.of(ROOT.resolve("gannet").toString());

  private final List<Process> started = new ArrayList<>();

  Shell(Path folder) {
    this.folder = folder;
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  Running start(String... arguments) throws IOException {
    Path out = Files.createTempFile(folder, ".out", null);
    Path err = Files.createTempFile(folder, ".err", null);
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(launcher.stream(), Stream.of(arguments)).toList())
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GANNET_"));
    builder.environment().putAll(environment);
    started.add(builder.start());
    return new Running(started.getLast(), out, err);
  }

  Outcome run(String... arguments) throws Exception {
    return start(arguments).finish();
  }

  /** The data folder's PostgreSQL, if it runs. */
  Optional<ProcessHandle> postgres() throws IOException {
    return postgresIn(folder.resolve(".gannet/postgres"));
  }

  static Optional<ProcessHandle> postgresIn(Path folder) throws IOException {
    Path file = folder.resolve("data/postmaster.pid");
    return Files.exists(file)
        ? ProcessHandle.of(Long.parseLong(Files.readAllLines(file).getFirst()))
        : Optional.empty();
  }

  static HttpResponse<String> post(String url, String token, String json) throws Exception {
    return Caller.send("POST", url, token, json);
  }

  @Override
  public void close() throws IOException {
    started.forEach(Process::destroy);
    started.forEach(process -> process.onExit().join());
    postgres().ifPresent(ProcessHandle::destroy);
  }
}
