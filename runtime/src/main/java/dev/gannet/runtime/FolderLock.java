package dev.gannet.runtime;

import dev.gannet.core.io.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A process's place among the users of a data folder, as two locks that end with the process.
 *
 * <p>One user at a time holds the <em>owner</em> lock. All share the <em>users</em> lock; whoever
 * can take it alone when leaving is the last, and newcomers wait while it shuts down.
 */
final class FolderLock {
  private static final long OWNER_BYTE = 0;
  private static final long USERS_BYTE = 1;

  /**
   * Closing any channel on a file drops all of the process's locks on it, so one is all it may
   * have.
   */
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private @Nullable FileLock owner;
  private @Nullable FileLock users;

  FolderLock(DataFolder folder) throws IOException {
    file = Disk.privateFolder(folder.run()).resolve("lock");
    requireOwnFolder(folder);
    channel = openOnce(file);
  }

  /** Root could open anyone's folder, and would leave files there that its owner cannot read. */
  private static void requireOwnFolder(DataFolder folder) throws IOException {
    Path probe = Files.createTempFile(folder.run(), "probe", null);
    try {
      if (!Files.getOwner(probe).equals(Files.getOwner(folder.run()))) {
        throw new IOException(
            "it belongs to "
                + Files.getOwner(folder.run()).getName()
                + "; run Gannet as that user");
      }
    } finally {
      Files.delete(probe);
    }
  }

  private static FileChannel openOnce(Path file) throws IOException {
    if (!OPEN.add(file)) {
      throw new IOException("this process already has it open");
    }
    try {
      return FileChannel.open(
          file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    } catch (IOException e) {
      OPEN.remove(file);
      throw e;
    }
  }

  /** Returns whether this process is now the owner. */
  boolean tryOwn() throws IOException {
    if (owner == null) {
      owner = channel.tryLock(OWNER_BYTE, 1, false);
    }
    return owner != null;
  }

  void join() throws IOException {
    users = channel.lock(USERS_BYTE, 1, true);
  }

  /** Gives up both locks, first running {@code ifLast} if no other user remains. */
  void leave(Runnable ifLast) throws IOException {
    try (channel) {
      if (users != null) {
        users.release();
        if (channel.tryLock(USERS_BYTE, 1, false) != null) {
          ifLast.run();
        }
      }
    } finally {
      OPEN.remove(file);
    }
  }
}
