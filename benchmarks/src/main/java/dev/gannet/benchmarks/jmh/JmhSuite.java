package dev.gannet.benchmarks.jmh;

import dev.gannet.benchmarks.report.Output;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.cli.terminal.LocalTerminal;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** Hands its arguments to JMH, and reports time and allocation for each operation. */
@Command(
    name = "jmh",
    description = "Microbenchmarks, with allocation. Other arguments go to JMH; try -l.")
public final class JmhSuite implements Callable<Integer> {
  @Parameters(
      paramLabel = "ARG",
      arity = "0..*",
      description = "JMH's own options, and patterns of benchmarks.")
  private List<String> arguments = new ArrayList<>();

  @Mixin private Output output;

  @Override
  public Integer call() throws IOException {
    try {
      String[] given = arguments.toArray(String[]::new);
      CommandLineOptions options = new CommandLineOptions(given);
      if (options.shouldList()
          || options.shouldListWithParams()
          || options.shouldListProfilers()
          || options.shouldListResultFormats()) {
        Main.main(given);
        return 0;
      }
      OptionsBuilder withDefaults = new OptionsBuilder();
      withDefaults.parent(options).shouldFailOnError(true);
      if (!arguments.contains("gc")) {
        withDefaults.addProfiler(GCProfiler.class);
      }
      report(new Runner(withDefaults.build()).run());
      return 0;
    } catch (CommandLineOptionException | RunnerException e) {
      throw new IOException("JMH: " + GannetException.reason(e), e);
    }
  }

  private void report(Collection<RunResult> results) throws IOException {
    Report report = output.report("jmh", new LocalTerminal());
    for (RunResult run : results) {
      String benchmark =
          run.getParams().getBenchmark().substring(JmhSuite.class.getPackageName().length() + 1);
      String variant =
          run.getParams().getParamsKeys().stream()
              .map(run.getParams()::getParam)
              .collect(Collectors.joining(" "));
      String engine = variant.isEmpty() ? "gannet" : variant;
      report.version(engine, Report.gannetVersion() + ", JMH " + run.getParams().getJmhVersion());
      ObjectNode row =
          Report.row()
              .put("engine", engine)
              .put("benchmark", benchmark)
              .put("score", run.getPrimaryResult().getScore())
              .put("unit", run.getPrimaryResult().getScoreUnit());
      Result<?> allocated = run.getSecondaryResults().get("gc.alloc.rate.norm");
      report.add(
          allocated == null ? row : row.put("bytes_per_op", Math.round(allocated.getScore())));
    }
    report.finishWithBars("Microbenchmarks: nanoseconds an operation", "benchmark", "score");
  }
}
