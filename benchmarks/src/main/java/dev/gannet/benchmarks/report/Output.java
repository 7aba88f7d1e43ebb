package dev.gannet.benchmarks.report;

import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a suite's results go. */
public final class Output {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the table, JSON and plot go (default: target/benchmarks).")
  private Path folder = Workspace.checkout().resolve("target/benchmarks");

  @Option(names = "--json", paramLabel = "FILE", description = "Write the JSON here too.")
  private @Nullable Path json;

  public Report report(String name, Terminal terminal) throws IOException {
    Files.createDirectories(folder);
    return new Report(folder.resolve(name), json, terminal);
  }
}
