package dev.gannet.benchmarks;

import dev.gannet.benchmarks.ann.AnnSuite;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code benchmarks/run} command. */
@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    description = "Measure Gannet beside its peers.",
    synopsisSubcommandLabel = "SUITE",
    subcommands = AnnSuite.class)
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setExecutionExceptionHandler(
                (failure, line, _) -> {
                  if (!(failure instanceof IOException || failure instanceof GannetException)) {
                    throw failure;
                  }
                  line.getErr().println("benchmarks: " + GannetException.reason(failure));
                  return 1;
                })
            .execute(arguments));
  }
}
