package dev.gannet.ingest.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Visits the entries under a path depth first, each folder's in the order of their names, so that a
 * walk can go on from any entry. It holds the names of the open folders, and follows no link.
 */
final class FolderWalk {
  /** Hears of each entry. */
  interface Visitor {
    /** Returns whether to go into it. */
    boolean folder(Path folder);

    void file(Path file, BasicFileAttributes attributes);

    void failed(Path path, IOException cause);
  }

  private final Deque<Iterator<Path>> open = new ArrayDeque<>();
  private final @Nullable Path resumedAfter;
  private @Nullable Path last;

  /** {@code after} is what an earlier walk's {@link #last} gave. */
  FolderWalk(Path start, @Nullable Path after) {
    open.push(List.of(start).iterator());
    resumedAfter = after;
    last = after;
  }

  /** The last entry that was not a folder, or that failed. */
  @Nullable Path last() {
    return last;
  }

  /** Goes on to the next entry that is not a folder. Returns false at the end. */
  boolean step(Visitor visitor) {
    while (!open.isEmpty()) {
      if (!open.element().hasNext()) {
        open.pop();
        continue;
      }
      Path path = open.element().next();
      try {
        BasicFileAttributes attributes =
            Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (attributes.isDirectory()) {
          if (visitor.folder(path)) {
            open.push(entries(path).iterator());
          }
          continue;
        }
        visitor.file(path, attributes);
      } catch (IOException e) {
        visitor.failed(path, e);
      }
      last = path;
      return true;
    }
    return false;
  }

  private List<Path> entries(Path folder) throws IOException {
    Path passed =
        resumedAfter != null && resumedAfter.startsWith(folder) && !resumedAfter.equals(folder)
            ? folder.resolve(resumedAfter.getName(folder.getNameCount()))
            : null;
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(
              entry ->
                  passed == null || (entry.compareTo(passed) >= 0 && !entry.equals(resumedAfter)))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
