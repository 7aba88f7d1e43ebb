package dev.gannet.storage.objects;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.io.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Objects as files in a private folder. One is written under {@code drafts}, synced, then renamed.
 */
public final class FolderObjectStore implements ObjectStore {
  /** Left for a catalog on the same disk, so that searches and deletions go on when it fills. */
  private static final long RESERVE_BYTES = 64 << 20;

  private final Path folder;
  private final Path drafts;

  /** The first write creates the folder. */
  public FolderObjectStore(Path folder) {
    this.folder = folder;
    this.drafts = folder.resolve("drafts");
  }

  @Override
  public Path draft(String name) throws IOException {
    if (!Files.isDirectory(drafts)) {
      if (Files.notExists(folder)) {
        Disk.privateFolder(folder);
      }
      Disk.privateFolder(drafts);
      Disk.sync(requireNonNull(folder.toAbsolutePath().getParent()));
    }
    if (drafts.toFile().getUsableSpace() < RESERVE_BYTES) {
      throw new IOException("No space left on device");
    }
    return drafts.resolve(name);
  }

  @Override
  public void put(String name) throws IOException {
    publish(drafts.resolve(name), name);
  }

  private void publish(Path draft, String name) throws IOException {
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
    Disk.sync(draft);
    Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    Disk.sync(folder);
  }

  @Override
  public Path fetch(String name) throws IOException {
    return folder.resolve(name).toRealPath();
  }

  @Override
  public void delete(String name) throws IOException {
    Disk.deleteTree(drafts.resolve(name));
    Files.deleteIfExists(folder.resolve(name));
  }

  @Override
  public void evict(String name) {}

  @Override
  public void write(String name, byte[] bytes) throws IOException {
    Path draft = draft(name + "." + UUID.randomUUID());
    try {
      publish(Files.write(draft, bytes), name);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public Optional<byte[]> read(String name) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(folder.resolve(name)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  @Override
  public void list(String prefix, Consumer<Entry> visitor) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path path : files) {
        File file = path.toFile();
        if (file.getName().startsWith(prefix) && file.isFile()) {
          visitor.accept(new Entry(file.getName(), Instant.ofEpochMilli(file.lastModified())));
        }
      }
    }
  }

  @Override
  public String toString() {
    return folder.toString();
  }
}
