package dev.gannet.storage.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs PostgreSQL's programs, which refuse to run as root.
 *
 * <p>Under root they run as {@code nobody}, keeping only the right to pass root's private folders.
 * Where that is not possible they run in a user namespace, in which root has no privileges.
 *
 * @param prefix the words before each command
 * @param user the id that must own the database's files
 */
record Unprivileged(List<String> prefix, int user) {
  private static final int NOBODY = 65534;
  private static final Unprivileged AS_NOBODY =
      new Unprivileged(
          List.of(
              "setpriv",
              "--reuid=" + NOBODY,
              "--regid=" + NOBODY,
              "--clear-groups",
              "--inh-caps=+dac_override",
              "--ambient-caps=+dac_override",
              "--securebits=+no_setuid_fixup"),
          NOBODY);
  private static final Unprivileged IN_NAMESPACE =
      new Unprivileged(List.of("unshare", "--user"), 0);

  static Unprivileged choose() throws IOException {
    int user = Integer.parseInt(new Unprivileged(List.of(), 0).run(List.of("id", "-u")));
    if (user != 0) {
      return new Unprivileged(List.of(), user);
    }
    List<String> failures = new ArrayList<>();
    for (Unprivileged way : List.of(AS_NOBODY, IN_NAMESPACE)) {
      try {
        way.run(List.of("true"));
        return way;
      } catch (IOException e) {
        failures.add(GannetException.reason(e));
      }
    }
    throw new IOException(
        "it cannot run as root, and root could not be given up ("
            + String.join("; ", failures)
            + "); run Gannet as an ordinary user");
  }

  /** Hands a tree to the user, as is needed after root has created or copied it. */
  void takeOver(Path root) throws IOException {
    if (prefix.isEmpty() || Files.getAttribute(root, "unix:uid").equals(user)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(root)) {
      // The root goes last, so that an interrupted hand-over is repeated.
      for (Path path : tree.toList().reversed()) {
        Files.setAttribute(path, "unix:uid", user, LinkOption.NOFOLLOW_LINKS);
      }
    }
  }

  /** Returns what the command printed, or throws it. */
  String run(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(prefix.stream(), command.stream()).toList())
            .redirectErrorStream(true)
            .directory(Path.of("/").toFile());
    // The user's own PGPORT, PGDATA and locale must not reach the private server.
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("LC_ALL", "C");
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(
          output
              .lines()
              .filter(line -> line.matches("(?i).*(error|fatal|panic|fail).*"))
              .findFirst()
              .orElse(output));
    }
    return output;
  }
}
