package dev.gannet.ingest.source;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.Limits;
import dev.gannet.core.Names;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.FolderRequest;
import dev.gannet.core.ingestion.Item;
import dev.gannet.core.write.WriteResult;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.text.Normalizer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The documents under a folder, or one file. Hidden entries, {@code node_modules} and files of
 * other formats are skipped, and a symbolic link is followed only to a file inside the folder.
 *
 * <p>Locators and cursors are {@code file:} URIs, which keep even names that are not valid text.
 */
public final class FolderConnector implements Connector {
  /** A file this fresh could change again within the same tick of the file system's clock. */
  private static final Duration COARSEST_FILE_CLOCK = Duration.ofSeconds(2);

  private static final int PAGE_ENTRIES = 5000;

  private final String name;
  private final Path root;
  private final Path scope;
  private final ConnectorType.Context context;

  /** Kept between pages, so that a huge folder is read and sorted once. */
  private final AtomicReference<@Nullable FolderWalk> pausedWalk = new AtomicReference<>();

  /**
   * All paths are real paths. {@code scope} is the part of {@code root} to sync, often all of it.
   */
  public FolderConnector(String name, Path root, Path scope, ConnectorType.Context context) {
    this.name = name;
    this.root = root;
    this.scope = scope;
    this.context = context;
  }

  @Override
  public boolean covers(String id) {
    return id.equals(idOf(scope)) || id.startsWith(idOf(scope) + "/");
  }

  @Override
  public Page list(@Nullable String cursor) {
    requireMounted();
    Path after = cursor == null ? null : pathOf(cursor);
    FolderWalk walk = pausedWalk.getAndSet(null);
    if (walk == null || after == null || !walk.skipTo(after)) {
      walk = new FolderWalk(scope, after);
    }
    Listing page = new Listing();
    for (int entries = 0; entries < PAGE_ENTRIES; entries++) {
      if (!walk.step(page)) {
        return page.until(null);
      }
    }
    pausedWalk.set(walk);
    return page.until(requireNonNull(walk.last()).toUri().toString());
  }

  @Override
  public Optional<Item> find(String id) {
    requireMounted();
    try {
      Path path = root;
      for (String step :
          covers(id) ? id.substring(name.length()).split("/", -1) : new String[] {"."}) {
        if (!step.isEmpty()) {
          path = attributes(path).isDirectory() ? entry(path, step) : null;
          if (path == null || isLeftOut(path)) {
            return Optional.empty();
          }
        }
      }
      boolean found =
          idOf(path).equals(id)
              && isDocument(path)
              && (attributes(path).isRegularFile() || isOwnFile(path));
      return found ? Optional.of(describe(Names.normalized("path", id), path)) : Optional.empty();
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw unreadable("Could not look it up: " + GannetException.reason(e) + ".");
    }
  }

  /**
   * An id is in NFC, and the name on disk may not be. Absence counts only if the folder can be
   * read.
   */
  private static @Nullable Path entry(Path folder, String name) throws IOException {
    try {
      attributes(folder.resolve(name));
      return folder.resolve(name);
    } catch (NoSuchFileException _) {
      try (Stream<Path> entries = Files.list(folder)) {
        return entries
            .filter(entry -> nfc(String.valueOf(entry.getFileName())).equals(name))
            .findAny()
            .orElse(null);
      }
    }
  }

  /** Unlike the tests in {@link Files}, it does not take a fault for absence. */
  private static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public Fetched fetch(Item item) {
    Path file = pathOf(item.locator());
    try {
      // Hours may have passed since the listing, and it may have become a link.
      if (!file.toRealPath().startsWith(root) || !isOwnFile(file)) {
        throw unreadable("It is no longer a file of this folder.");
      }
      Item now = describe(item.id(), file);
      Instant modified = Files.getLastModifiedTime(file).toInstant();
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(now.size() > Limits.FILE_BYTES ? 0 : Limits.FILE_BYTES + 1);
        if (Math.max(now.size(), bytes.length) > Limits.FILE_BYTES) {
          throw new GannetException(
              ErrorCode.TOO_LARGE,
              "The file is larger than the limit of "
                  + (Limits.FILE_BYTES >> 20)
                  + " MiB; split it.");
        }
        return new Fetched(String.valueOf(file.getFileName()), bytes, now.stamp(), modified);
      }
    } catch (IOException e) {
      throw unreadable("Could not read it: " + GannetException.reason(e) + ".");
    }
  }

  private void requireMounted() {
    var _ = FolderRequest.of(scope).realPath();
  }

  private static Path pathOf(String uri) {
    return Path.of(URI.create(uri));
  }

  private String idOf(Path path) {
    return nfc(path.equals(root) ? name : name + "/" + root.relativize(path));
  }

  private static String nfc(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  private boolean isDocument(Path file) {
    return file.equals(scope)
        || (!isLeftOut(file) && context.parser().accepts(String.valueOf(file.getFileName())));
  }

  private boolean isLeftOut(Path path) {
    String entry = String.valueOf(path.getFileName());
    return !path.equals(scope)
        && (entry.startsWith(".")
            || entry.equals("node_modules")
            || context.otherFolders().contains(path));
  }

  /** Whether it is, or leads to, a regular file in a part of the folder that is not left out. */
  private boolean isOwnFile(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return false;
    }
    Path target = path.toRealPath();
    for (Path step = target; step != null && !step.equals(root); step = step.getParent()) {
      if (!scope.startsWith(step) && isLeftOut(step)) {
        return false;
      }
    }
    return target.startsWith(root);
  }

  /** The change time catches an edit whose modification time was put back, as by {@code cp -p}. */
  private Item describe(String id, Path file) throws IOException {
    Map<String, Object> facts = Files.readAttributes(file, "unix:size,lastModifiedTime,ctime,ino");
    Instant modified = ((FileTime) requireNonNull(facts.get("lastModifiedTime"))).toInstant();
    Instant changed = ((FileTime) requireNonNull(facts.get("ctime"))).toInstant();
    long size = (Long) requireNonNull(facts.get("size"));
    boolean settled = changed.plus(COARSEST_FILE_CLOCK).isBefore(context.clock().instant());
    return new Item(
        id,
        file.toUri().toString(),
        size,
        settled ? size + " " + modified + " " + changed + " " + facts.get("ino") : null);
  }

  private static GannetException unreadable(String problem) {
    return new GannetException(ErrorCode.UNREADABLE_DOCUMENT, problem);
  }

  private final class Listing implements FolderWalk.Visitor {
    private final List<Item> items = new ArrayList<>();
    private final List<WriteResult> failures = new ArrayList<>();
    private boolean whole = true;
    private int skipped;

    Page until(@Nullable String next) {
      return new Page(items, failures, skipped, whole, next);
    }

    @Override
    public boolean folder(Path folder) {
      skipped += isLeftOut(folder) ? 1 : 0;
      return !isLeftOut(folder);
    }

    @Override
    public void file(Path file, BasicFileAttributes attributes) {
      try {
        if (isDocument(file) && (attributes.isRegularFile() || isOwnFile(file))) {
          items.add(describe(Names.normalized("path", idOf(file)), file));
        } else {
          skipped++;
        }
      } catch (GannetException e) {
        failures.add(WriteResult.failed(idOf(file), e));
      } catch (IOException e) {
        failed(file, e);
      }
    }

    @Override
    public void failed(Path path, IOException cause) {
      if (isLeftOut(path)) {
        skipped++;
        return;
      }
      whole = false;
      failures.add(
          WriteResult.failed(
              idOf(path),
              unreadable(
                  "Could not list it ("
                      + GannetException.reason(cause)
                      + "), so this run deletes nothing.")));
    }
  }
}
