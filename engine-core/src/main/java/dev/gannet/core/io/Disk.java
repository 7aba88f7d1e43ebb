package dev.gannet.core.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** File operations that must survive a crash or stay private. */
public final class Disk {
  private Disk() {}

  /** Flushes a file's bytes, or a folder's entries, to the device. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  /** The file's text. If it is absent, it is first created, whole and private to its owner. */
  public static String readOrCreate(Path file, Supplier<String> text) throws IOException {
    if (Files.notExists(file)) {
      Path folder = requireNonNull(file.toAbsolutePath().getParent());
      Path draft = Files.createTempFile(folder, "draft", null);
      try {
        Files.writeString(draft, text.get());
        sync(draft);
        Files.createLink(file, draft);
        sync(folder);
      } catch (FileAlreadyExistsException _) {
        // Another process created it first, and its text stands.
      } finally {
        Files.delete(draft);
      }
    }
    return Files.readString(file);
  }

  /** A random 256-bit secret, kept in the file. */
  public static String secret(Path file) throws IOException {
    return readOrCreate(file, Disk::randomSecret).strip();
  }

  public static String randomSecret() {
    byte[] secret = new byte[32];
    new SecureRandom().nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  /** Creates the folder if it is absent, and closes it to everyone but its owner. */
  public static Path privateFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
  }

  public static void deleteTree(Path root) throws IOException {
    if (Files.notExists(root)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    }
  }
}
