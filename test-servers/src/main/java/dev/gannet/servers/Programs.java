package dev.gannet.servers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the servers that a machine may or may not have. */
public final class Programs {
  private Programs() {}

  /** The program on the {@code PATH}. Without it a test is skipped, but fails under {@code CI}. */
  public static Path require(String name, String whereFrom) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> missing("`" + name + "` is not on the PATH; install " + whereFrom + "."));
  }

  /** What a test throws when it cannot have its server. */
  public static RuntimeException missing(String message) {
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      return new IllegalStateException(message);
    }
    System.err.println("Skipped: " + message);
    return new TestAbortedException(message);
  }
}
