package dev.gannet.cli;

import dev.gannet.core.access.Principals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who is reading. With neither option, only what {@code everyone} may see is visible. */
final class ReaderOptions {
  @Option(
      names = "--subject",
      paramLabel = "NAME",
      description = "The user, as in the ACL entry user:NAME.")
  private @Nullable String subject;

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "One of the user's groups; may be repeated.")
  private List<String> groups = new ArrayList<>();

  @Nullable String subject() {
    return subject;
  }

  List<String> groups() {
    return groups;
  }

  Principals principals() {
    return Principals.of(subject, groups);
  }
}
