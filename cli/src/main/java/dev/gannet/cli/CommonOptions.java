package dev.gannet.cli;

import dev.gannet.core.Names;
import dev.gannet.runtime.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every command takes. */
final class CommonOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder (default: ./.gannet).")
  private Path data = Path.of(".gannet");

  @Option(names = "--tenant", paramLabel = "NAME", description = "The tenant (default: DEFAULT).")
  private String tenant = "DEFAULT";

  @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings.")
  private @Nullable Path config;

  String tenant() {
    return Names.tenant(tenant);
  }

  /** A token may be for several, separated by commas. */
  List<String> tenants() {
    return Stream.of(tenant.split(",", -1)).map(Names::tenant).distinct().toList();
  }

  /** The options that differ from their defaults, quoted for a shell. */
  String asArguments() {
    return (data.isAbsolute() ? " --data '" + data.toString().replace("'", "'\\''") + "'" : "")
        + (tenant.equals("DEFAULT") ? "" : " --tenant " + tenant);
  }

  Settings settings() {
    return new Settings(data, config, System.getenv());
  }
}
