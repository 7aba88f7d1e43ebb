package dev.gannet.core.catalog;

import dev.gannet.core.Progress;
import dev.gannet.core.access.Acl;
import java.util.List;

/** Port: the sources that a tenant syncs. Every method blocks. */
public interface SourceCatalog {

  /**
   * What is remembered of a source.
   *
   * @param sizeWhenHeld how many documents it had when deletions were first held, or 0
   */
  record Source(String name, String location, Acl acl, int sizeWhenHeld) {}

  /** The right to sync one source. It ends with its process at the latest. */
  interface SyncLock extends AutoCloseable {
    @Override
    void close();
  }

  List<Source> sources(String tenant);

  void save(String tenant, Source source);

  /** Waits for the lock, telling {@code progress} so meanwhile. */
  SyncLock lock(String tenant, String name, Progress progress);
}
