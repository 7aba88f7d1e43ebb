package dev.gannet.cli;

import dev.gannet.core.tenant.Language;
import dev.gannet.runtime.Gannet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that load documents. */
final class LanguageOption {
  @Option(
      names = "--language",
      paramLabel = "CODE",
      description =
          "The tenant's main language, such as de, for better stemming; set it before the first"
              + " document (default: auto).")
  private @Nullable String name;

  /** Throws if it is unknown. */
  @Nullable Language given() {
    return name == null ? null : Language.parse("--language", name);
  }

  void applyTo(Gannet gannet, String tenant) {
    if (name != null) {
      gannet.engine().tenants().configure(tenant, null, given());
    }
  }
}
