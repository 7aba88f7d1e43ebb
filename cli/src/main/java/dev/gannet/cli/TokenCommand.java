package dev.gannet.cli;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.access.Role;
import dev.gannet.runtime.Durations;
import dev.gannet.runtime.Tokens;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print a bearer token for the HTTP API.")
final class TokenCommand implements Callable<Integer> {
  @Mixin private CommonOptions common;
  @Mixin private ReaderOptions reader;

  @Option(names = "--role", paramLabel = "ROLE", description = "reader (default), editor or admin.")
  private Role role = Role.READER;

  @Option(
      names = "--ttl",
      paramLabel = "TIME",
      description = "How long it lasts, such as 15m or 30d (default: 24h).")
  private String lifetime = "24h";

  @Option(
      names = "--delegate",
      description = "Let it search as any user, for an application's back end.")
  private boolean delegate;

  private final Terminal terminal;

  TokenCommand(Invocation invocation) {
    this.terminal = invocation.terminal();
  }

  @Override
  public Integer call() {
    terminal.result(
        Tokens.issue(
            common.settings(),
            common.tenants(),
            role,
            reader.subject(),
            reader.groups(),
            delegate,
            Durations.parse("--ttl", lifetime)));
    return 0;
  }
}
