package dev.gannet.cli;

import dev.gannet.core.Engine;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.ingestion.RunRequest;
import picocli.CommandLine.Command;

@Command(description = "Compare a tenant's catalog, objects and segments, and repair what differs.")
final class ReconcileCommand extends StartingCommand {
  ReconcileCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  Run start(Engine engine, String tenant) {
    return engine
        .ingestions()
        .start(tenant, RunRequest.onIndex(RunRequest.Kind.RECONCILE, null), null, null);
  }
}
