package dev.gannet.cli;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.runtime.Gannet;
import dev.gannet.runtime.Settings;
import dev.gannet.runtime.WorkerRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Run Temporal's ingestion workflows and activities until stopped.")
final class WorkerCommand implements Callable<Integer> {
  @Mixin private CommonOptions common;

  @Option(
      names = "--queues",
      paramLabel = "QUEUE",
      split = ",",
      description = "Any of discovery, io, parse-ocr and embed (default: all).")
  private List<String> queues = new ArrayList<>();

  private final Terminal terminal;

  WorkerCommand(Invocation invocation) {
    this.terminal = invocation.terminal();
  }

  @Override
  public Integer call() throws InterruptedException {
    Settings settings = common.settings();
    WorkerRole role = WorkerRole.of(settings, queues);
    try (Gannet gannet =
        Shutdown.guarding(() -> Optional.of(Gannet.open(settings, terminal))).orElseThrow()) {
      terminal.note("Metrics are at " + gannet.serveMetrics());
      EngineCommand.acceptCommands(gannet);
      gannet.keepUp();
      Futures.await(gannet.work(role));
      terminal.result("Gannet is working on " + role);
      // Only a signal ends a worker, and the shutdown hook then closes it.
      Thread.currentThread().join();
      return 0;
    }
  }
}
