package dev.gannet.storage.objects;

import dev.gannet.core.io.Disk;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Objects as files in a private folder. One is written under {@code drafts}, synced, then renamed.
 */
public final class FolderObjectStore implements TidyStore {
  private final Path folder;
  private final Drafts drafts;

  /** The first write creates the folder. */
  public FolderObjectStore(Path folder) {
    this.folder = folder;
    this.drafts = new Drafts(folder);
  }

  @Override
  public Path draft(String name) throws IOException {
    return drafts.start(name);
  }

  @Override
  public void put(String name) throws IOException {
    publish(drafts.path(name), name);
  }

  private void publish(Path draft, String name) throws IOException {
    Disk.sync(draft);
    drafts.finish(draft, name);
    Disk.sync(folder);
  }

  @Override
  public Path fetch(String name) throws IOException {
    return folder.resolve(name).toRealPath();
  }

  @Override
  public void delete(String name) throws IOException {
    drafts.deleteBoth(name);
  }

  @Override
  public void evict(String name) {}

  @Override
  public void write(String name, byte[] bytes) throws IOException {
    Path draft = drafts.startUnique(name);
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
    if (Files.notExists(folder)) {
      return;
    }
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
  public void tidy() throws IOException {
    drafts.removeAbandoned();
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return folder.toString();
  }
}
