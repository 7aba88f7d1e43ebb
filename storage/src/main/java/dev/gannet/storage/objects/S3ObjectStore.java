package dev.gannet.storage.objects;

import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Objects in an S3 bucket, with segments cached on local disk.
 *
 * <p>An {@link IOException} means a missing object or trouble with the local disk. Trouble with the
 * bucket is a {@link GannetException} that can be retried.
 */
public final class S3ObjectStore implements TidyStore {
  private interface Request {
    void send() throws IOException;
  }

  private final S3Settings settings;
  private final Bucket bucket;
  private final Drafts drafts;
  private final SegmentCache cache;

  /** Nothing is created or contacted until the store is used. */
  public S3ObjectStore(S3Settings settings, Path cacheFolder, long cacheBytes) {
    this.settings = settings;
    bucket = new Bucket(settings);
    drafts = new Drafts(cacheFolder);
    cache = new SegmentCache(cacheFolder, drafts, cacheBytes);
  }

  /** Throws unless the bucket exists and may be listed. */
  public void check() {
    try {
      bucket.check();
    } catch (SdkException e) {
      throw S3Failures.translate(settings, e);
    }
  }

  private void send(String name, Request request) throws IOException {
    try {
      request.send();
    } catch (SdkException e) {
      if (S3Failures.isMissingObject(e)) {
        throw new NoSuchFileException(this + "/" + name);
      }
      throw S3Failures.translate(settings, e);
    }
  }

  @Override
  public Path draft(String name) throws IOException {
    return drafts.start(name);
  }

  @Override
  public void put(String name) throws IOException {
    send(name, () -> bucket.upload(name, drafts.path(name)));
    cache.keep(drafts.path(name), name);
  }

  @Override
  public Path fetch(String name) throws IOException {
    return cache.fetch(name, file -> send(name, () -> bucket.download(name, file)));
  }

  @Override
  public void delete(String name) throws IOException {
    evict(name);
    send(name, () -> bucket.delete(name));
  }

  /** The draft goes too, since the node that deletes a failed segment may be another. */
  @Override
  public void evict(String name) throws IOException {
    drafts.deleteBoth(name);
  }

  @Override
  public void write(String name, byte[] bytes) throws IOException {
    send(name, () -> bucket.write(name, bytes));
  }

  @Override
  public Optional<byte[]> read(String name) {
    try {
      return Optional.of(bucket.read(name));
    } catch (SdkException e) {
      if (S3Failures.isMissingObject(e)) {
        return Optional.empty();
      }
      throw S3Failures.translate(settings, e);
    }
  }

  @Override
  public void list(String prefix, Consumer<Entry> visitor) throws IOException {
    send(prefix, () -> bucket.list(prefix, visitor));
  }

  @Override
  public void tidy() throws IOException {
    drafts.removeAbandoned();
    cache.trim();
    // Were the bucket gone, every object would seem deleted, and the last copies would go.
    check();
    for (String name : cache.names()) {
      send(
          name,
          () -> {
            if (!bucket.has(name)) {
              evict(name);
            }
          });
    }
  }

  @Override
  public void close() {
    bucket.close();
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}
