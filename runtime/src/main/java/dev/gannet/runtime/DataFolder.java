package dev.gannet.runtime;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The folder that holds one installation. It is private to its owner and ignored by git.
 *
 * @param path its real path
 */
public record DataFolder(Path path) {

  /** Creates it if need be. A folder that already holds other files keeps its permissions. */
  public static DataFolder open(Path path) {
    try {
      if (Files.notExists(path) || isEmpty(path)) {
        Files.writeString(Disk.privateFolder(path).resolve(".gitignore"), "*\n");
        Disk.sync(requireNonNull(path.toRealPath().getParent()));
      }
      return new DataFolder(path.toRealPath());
    } catch (IOException e) {
      throw GannetException.storage(
          "use " + path + " as the data folder",
          e instanceof NotDirectoryException ? new IOException("it is a file") : e);
    }
  }

  private static boolean isEmpty(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.findAny().isEmpty();
    }
  }

  /**
   * The key that signs tokens, unless a cluster has its own. It is created on first use, with mode
   * 0600.
   */
  public String tokenKey() {
    try {
      return Disk.secret(path.resolve("token.key"));
    } catch (IOException e) {
      throw GannetException.storage("read or create the token key", e);
    }
  }

  /** The private folder for locks and sockets. */
  public Path run() {
    return path.resolve("run");
  }

  Path postgres() {
    return path.resolve("postgres");
  }

  Path objects() {
    return path.resolve("objects");
  }
}
