package dev.gannet.ingest.source;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.Limits;
import dev.gannet.core.Names;
import dev.gannet.core.document.DocumentParser;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.write.Write;
import dev.gannet.core.write.WriteResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.text.Normalizer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The documents under a folder, or one file. Hidden entries, {@code node_modules} and files of
 * other formats are skipped, and a symbolic link is followed only to a file inside the folder.
 */
public final class FolderConnector implements Connector {
  /** A file this fresh could change again within the same tick of the file system's clock. */
  private static final Duration COARSEST_FILE_CLOCK = Duration.ofSeconds(2);

  private final String name;
  private final Path root;
  private final Path scope;
  private final Set<Path> excluded;
  private final DocumentParser parser;
  private final InstantSource clock;

  /**
   * All paths are real paths.
   *
   * @param scope the part of {@code root} to sync, often all of it
   * @param excluded paths that belong to another source, or to Gannet
   */
  public FolderConnector(
      String name,
      Path root,
      Path scope,
      Set<Path> excluded,
      DocumentParser parser,
      InstantSource clock) {
    this.name = name;
    this.root = root;
    this.scope = scope;
    this.excluded = excluded;
    this.parser = parser;
    this.clock = clock;
  }

  @Override
  public boolean covers(String id) {
    return id.equals(idOf(scope)) || id.startsWith(idOf(scope) + "/");
  }

  @Override
  public Listing list() {
    Walk walk = new Walk();
    try {
      Files.walkFileTree(scope, walk);
    } catch (IOException e) {
      walk.visitFileFailed(scope, e);
    }
    return new Listing(
        List.copyOf(walk.items.values()), walk.failures, walk.complete, walk.skipped);
  }

  private String idOf(Path path) {
    return Normalizer.normalize(
        path.equals(root) ? name : name + "/" + root.relativize(path), Normalizer.Form.NFC);
  }

  private static GannetException unreadable(String problem) {
    return new GannetException(ErrorCode.UNREADABLE_DOCUMENT, problem);
  }

  private final class Walk extends SimpleFileVisitor<Path> {
    private final Map<String, Item> items = new TreeMap<>();
    private final List<WriteResult> failures = new ArrayList<>();
    private boolean complete = true;
    private int skipped;

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      if (isLeftOut(folder)) {
        skipped++;
        return FileVisitResult.SKIP_SUBTREE;
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      String id = idOf(file);
      try {
        boolean wanted =
            file.equals(scope)
                || (!isLeftOut(file) && parser.accepts(String.valueOf(file.getFileName())));
        if (!wanted || !(attributes.isRegularFile() || isLinkToOwnFile(file))) {
          skipped++;
        } else if (items.putIfAbsent(Names.normalized("path", id), describe(id, file)) != null) {
          throw unreadable("Two files have this name, spelt differently in Unicode; rename one.");
        }
      } catch (GannetException e) {
        failures.add(WriteResult.failed(id, e));
      } catch (IOException e) {
        visitFileFailed(file, e);
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path path, IOException cause) {
      if (isLeftOut(path)) {
        skipped++;
      } else {
        complete = false;
        failures.add(
            WriteResult.failed(
                idOf(path),
                unreadable(
                    "Could not list it ("
                        + GannetException.reason(cause)
                        + "), so this run deletes nothing.")));
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException cause) {
      return cause == null ? FileVisitResult.CONTINUE : visitFileFailed(folder, cause);
    }

    private boolean isLeftOut(Path path) {
      String entry = String.valueOf(path.getFileName());
      return !path.equals(scope)
          && (entry.startsWith(".") || entry.equals("node_modules") || excluded.contains(path));
    }

    private boolean isLinkToOwnFile(Path link) throws IOException {
      if (!Files.isRegularFile(link)) {
        return false;
      }
      Path target = link.toRealPath();
      for (Path step = target; step != null && !step.equals(root); step = step.getParent()) {
        if (isLeftOut(step)) {
          return false;
        }
      }
      return target.startsWith(root);
    }

    /**
     * The change time catches an edit whose modification time was put back, as by {@code cp -p}.
     */
    private Item describe(String id, Path file) throws IOException {
      Map<String, Object> facts =
          Files.readAttributes(file, "unix:size,lastModifiedTime,ctime,ino");
      Instant modified = ((FileTime) requireNonNull(facts.get("lastModifiedTime"))).toInstant();
      Instant changed = ((FileTime) requireNonNull(facts.get("ctime"))).toInstant();
      long size = (Long) requireNonNull(facts.get("size"));
      boolean settled = changed.plus(COARSEST_FILE_CLOCK).isBefore(clock.instant());
      return new FileItem(
          id,
          file,
          size,
          modified,
          settled ? size + " " + modified + " " + changed + " " + facts.get("ino") : null,
          parser);
    }
  }

  private record FileItem(
      String id,
      Path file,
      long size,
      Instant modified,
      @Nullable String stamp,
      DocumentParser parser)
      implements Item {
    @Override
    public Write.Body read() {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(size > Limits.FILE_BYTES ? 0 : Limits.FILE_BYTES + 1);
        if (Math.max(size, bytes.length) > Limits.FILE_BYTES) {
          throw new GannetException(
              ErrorCode.TOO_LARGE,
              "The file is larger than the limit of "
                  + (Limits.FILE_BYTES >> 20)
                  + " MiB; split it.");
        }
        return Write.Body.ofFile(
            parser, String.valueOf(file.getFileName()), bytes, stamp, modified);
      } catch (IOException e) {
        throw unreadable("Could not read it: " + GannetException.reason(e) + ".");
      }
    }
  }
}
