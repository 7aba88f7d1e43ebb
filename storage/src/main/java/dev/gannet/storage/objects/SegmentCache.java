package dev.gannet.storage.objects;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * This node's copies of segments, in a folder that several processes may share.
 *
 * <p>The folder is the only state: a copy appears by a rename, and its modification time is when it
 * was last fetched. Nothing is synced, since a copy is verified when it is opened and can be
 * fetched again. Removing one never disturbs a search, whose mapping outlives the name.
 */
final class SegmentCache {
  /** How long a copy is safe from trimming, so that whoever fetched it can open it. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  interface Download {
    void to(Path file) throws IOException;
  }

  private record Copy(String name, long bytes, long usedAt) {}

  private final Path folder;
  private final Drafts drafts;
  private final long capacity;
  private final Map<String, CompletableFuture<Path>> downloads = new ConcurrentHashMap<>();

  SegmentCache(Path folder, Drafts drafts, long capacity) {
    this.folder = folder;
    this.drafts = drafts;
    this.capacity = capacity;
  }

  /** Threads that ask at once share one download, and its failure. */
  Path fetch(String name, Download download) throws IOException {
    CompletableFuture<Path> own = new CompletableFuture<>();
    CompletableFuture<Path> running = downloads.putIfAbsent(name, own);
    if (running != null) {
      return Transfers.await(running);
    }
    try {
      Path copy = copy(name, download);
      own.complete(copy);
      return copy;
    } catch (Throwable e) {
      own.completeExceptionally(e);
      throw e;
    } finally {
      downloads.remove(name);
    }
  }

  private Path copy(String name, Download download) throws IOException {
    Path copy = folder.resolve(name);
    if (touch(copy)) {
      return copy;
    }
    Path draft = drafts.startUnique(name);
    try {
      download.to(draft);
      return keep(draft, name);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  Path keep(Path draft, String name) throws IOException {
    touch(draft);
    Path copy = drafts.finish(draft, name);
    trim();
    return copy;
  }

  private static boolean touch(Path file) {
    return file.toFile().setLastModified(System.currentTimeMillis());
  }

  List<String> names() {
    return copies().stream().map(Copy::name).toList();
  }

  /** Removes the copies that were fetched longest ago, until the rest fit. */
  void trim() throws IOException {
    List<Copy> copies = copies();
    long excess = copies.stream().mapToLong(Copy::bytes).sum() - capacity;
    long safeSince = System.currentTimeMillis() - GRACE.toMillis();
    for (Copy copy : copies) {
      if (excess > 0 && copy.usedAt() < safeSince) {
        Files.deleteIfExists(folder.resolve(copy.name()));
        excess -= copy.bytes();
      }
    }
  }

  private List<Copy> copies() {
    return Stream.of(requireNonNullElse(folder.toFile().listFiles(File::isFile), new File[0]))
        .map(file -> new Copy(file.getName(), file.length(), file.lastModified()))
        .sorted(Comparator.comparingLong(Copy::usedAt))
        .toList();
  }
}
