package dev.gannet.core.ingestion;

import dev.gannet.core.access.Acl;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A request to sync a folder or a file.
 *
 * @param acl replaces the one that the source remembers
 * @param name the first part of its documents' ids; by default the folder's own name
 * @param moved whether the source of this name now lives at this path
 * @param confirmDeletions whether deletions that would be held go ahead
 */
public record FolderRequest(
    Path path, @Nullable Acl acl, @Nullable String name, boolean moved, boolean confirmDeletions) {

  public static FolderRequest of(Path path) {
    return new FolderRequest(path, null, null, false, false);
  }

  public Path realPath() {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw new GannetException(
          ErrorCode.NOT_FOUND,
          "Cannot ingest "
              + path
              + ": "
              + (e instanceof NoSuchFileException
                  ? "there is no such file or folder"
                  : GannetException.reason(e))
              + ".",
          e);
    }
  }
}
