package dev.gannet.benchmarks.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A script from {@code benchmarks/peers}, spoken to a line at a time. */
public final class PythonProcess {
  private final Process process;
  private final Path log;

  public PythonProcess(String python, String script, List<String> arguments, Workspace workspace)
      throws IOException {
    log = Files.createTempFile(workspace.folder(), script, ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                python,
                Workspace.checkout().resolve("benchmarks/peers").resolve(script).toString()));
    command.addAll(arguments);
    process = workspace.start(new ProcessBuilder(command).redirectError(log.toFile()));
  }

  /** The interpreter of a private environment that has these packages, installed if need be. */
  public static String install(String... packages) throws IOException {
    Path environment = Workspace.cache().resolve("python");
    String python = environment.resolve("bin/python").toString();
    if (Files.notExists(environment.resolve("bin/pip"))) {
      Workspace.run("python3", "-m", "venv", environment.toString());
    }
    Workspace.run(
        Stream.concat(
                Stream.of(python, "-m", "pip", "install", "--disable-pip-version-check"),
                Stream.of(packages))
            .toArray(String[]::new));
    return python;
  }

  public String ask(String line) throws IOException {
    process.outputWriter().append(line + "\n").flush();
    return readLine();
  }

  public String readLine() throws IOException {
    String line = process.inputReader().readLine();
    if (line == null) {
      throw new IOException(
          Files.readAllLines(log).stream().reduce("it exited", (_, later) -> later));
    }
    return line;
  }
}
