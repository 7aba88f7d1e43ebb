package dev.gannet.storage.objects;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.io.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** The files that are still being written, in a folder inside the one that they will move to. */
final class Drafts {
  /** Left for a catalog on the same disk, so that searches and deletions go on when it fills. */
  private static final long RESERVE_BYTES = 64 << 20;

  /** Longer than any build. Age is the only sign of a crash, since processes share the folder. */
  private static final Duration LONGEST_LIFE = Duration.ofDays(1);

  private final Path parent;
  private final Path folder;

  Drafts(Path parent) {
    this.parent = parent;
    this.folder = parent.resolve("drafts");
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  /** The draft's path, once both folders exist and the disk is known to have room. */
  Path start(String name) throws IOException {
    if (!Files.isDirectory(folder)) {
      if (Files.notExists(parent)) {
        Disk.privateFolder(parent);
      }
      Disk.privateFolder(folder);
      Disk.sync(requireNonNull(parent.toAbsolutePath().getParent()));
    }
    if (folder.toFile().getUsableSpace() < RESERVE_BYTES) {
      throw new IOException("No space left on device");
    }
    return path(name);
  }

  /** For a file that several threads or processes may be writing at once. */
  Path startUnique(String name) throws IOException {
    return start(name + "." + UUID.randomUUID());
  }

  /** Makes the draft private, and gives it its name in one step. */
  Path finish(Path draft, String name) throws IOException {
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
    return Files.move(draft, parent.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Removes the file and its draft, if they exist. */
  void deleteBoth(String name) throws IOException {
    Disk.deleteTree(path(name));
    Files.deleteIfExists(parent.resolve(name));
  }

  void removeAbandoned() throws IOException {
    long oldest = Instant.now().minus(LONGEST_LIFE).toEpochMilli();
    for (File draft : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      // It is 0 for a draft that has just been finished.
      long modified = draft.lastModified();
      if (modified != 0 && modified < oldest) {
        Disk.deleteTree(draft.toPath());
      }
    }
  }
}
