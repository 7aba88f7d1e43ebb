package dev.gannet.storage.postgres;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.io.Disk;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** Unpacks the PostgreSQL build that ships in Gannet's jars, once for each user. */
final class PostgresBinaries {
  private static final String VERSION = "18.4";

  private PostgresBinaries() {}

  /** The folder that holds {@code initdb}, {@code pg_ctl} and {@code postgres}. */
  static Path unpack(Path cache) throws IOException {
    String system =
        System.getProperty("os.name").startsWith("Mac")
            ? "darwin"
            : System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String platform =
        system
            + "-"
            + System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm_64");
    Path home = cache.resolve("postgres-" + VERSION + "-" + platform);
    if (Files.notExists(home)) {
      Files.createDirectories(cache);
      Path draft = Files.createTempDirectory(cache, "unpacking");
      try {
        extract(platform, draft);
        Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        // Another process may have finished first.
        if (Files.notExists(home)) {
          throw e;
        }
      } finally {
        Disk.deleteTree(draft);
      }
    }
    return home.resolve("bin");
  }

  private static void extract(String platform, Path into) throws IOException {
    InputStream archive =
        PostgresBinaries.class.getResourceAsStream("/postgres-" + platform + ".txz");
    if (archive == null) {
      throw new IOException(
          "Gannet has no PostgreSQL for " + platform + "; set GANNET_DATABASE_URL to your own");
    }
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.isDirectory()) {
          continue;
        }
        Path file = entry.resolveIn(into);
        Files.createDirectories(requireNonNull(file.getParent()));
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
          Files.createLink(file, into.resolve(entry.getLinkName()));
        } else {
          Files.copy(tar, file);
          Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
      }
    }
  }
}
