package dev.gannet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Commands in namespaces of their own, where the system has them. In CI it must. */
@Timeout(300)
class IsolationIT {
  private static final String GANNET = Shell.ROOT.resolve("gannet").toString();
  private Shell shell;

  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    shell = new Shell(folder);
    shell.write(
        "docs/a.html",
        "<!DOCTYPE html SYSTEM 'http://example.invalid/a.dtd'><img"
            + " src='http://example.invalid/a.png'><p>Gannets dive.</p>");
  }

  @AfterEach
  void close() throws IOException {
    shell.close();
  }

  /** Runs a script, in which {@code $0} is the launcher, as root of new namespaces. */
  private Shell.Outcome isolated(String namespace, String script) throws Exception {
    shell.launcher = List.of("sh", "-c");
    List<String> asRoot =
        shell.run("id -u").ok().equals("0\n") ? List.of() : List.of("--map-root-user");
    Shell.Outcome probe =
        shell.run(
            "command -v strace && command -v ip && unshare "
                + String.join(" ", asRoot)
                + " "
                + namespace
                + " true");
    assumeTrue(
        probe.exitCode() == 0 || System.getenv("CI") != null,
        "Needs Linux with unshare, strace and ip");
    shell.launcher =
        Stream.of(List.of("unshare"), asRoot, List.of(namespace, "sh", "-ec"))
            .flatMap(List::stream)
            .toList();
    return shell.run(script, GANNET);
  }

  /**
   * Invariant 12. With no network but loopback, an attempt shows in the trace and reaches nothing.
   */
  @Test
  void withTheModelAtHandNothingButPostgresIsContacted() throws Exception {
    shell.run("ingest", "docs", "--tenant", "downloads-the-model").ok();
    isolated(
            "--net",
            """
            ip link set lo up
            strace -f --seccomp-bpf -o trace -e trace=connect,sendto,sendmmsg -s 0 "$0" ingest docs
            grep -o 'port [0-9]*' .gannet/postgres/server.log > port
            """)
        .ok();
    String port = Files.readString(shell.folder.resolve("port")).replaceAll("\\D", "");
    assertThat(
            Files.readAllLines(shell.folder.resolve("trace")).stream()
                .filter(line -> line.contains("AF_INET")))
        .isNotEmpty()
        .allSatisfy(line -> assertThat(line).contains("htons(" + port + ")", "127.0.0.1"));
  }

  @Test
  void aFullDiskGivesOneMessageAndLosesNothing() throws Exception {
    shell.write("later/b.txt", "Gannets nest.");
    Shell.Outcome outcome =
        isolated(
            "--mount",
            """
            mkdir disk && mount -t tmpfs -o size=200m tmpfs disk
            "$0" ingest docs --data disk/data
            cat /dev/zero > disk/filler || truncate -s -8M disk/filler
            "$0" ingest later --data disk/data || echo refused
            "$0" search gannets --data disk/data
            rm disk/filler
            "$0" ingest later --data disk/data
            """);
    assertThat(outcome.ok()).containsSubsequence("refused", "1. docs/a.html", "later: 1 created");
    assertThat(outcome.err()).containsOnlyOnce("the disk is full").doesNotContain("\tat ");
  }
}
