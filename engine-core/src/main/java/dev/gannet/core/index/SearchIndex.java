package dev.gannet.core.index;

import dev.gannet.core.catalog.Publication;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.TenantHead;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Port: stages new content, and searches a tenant at a version. */
public interface SearchIndex {

  /** Part of a generation: it rises when the same text would give other terms. */
  int analyzerVersion();

  /**
   * Makes the documents durable and verifies them, without making them visible. Blocks.
   *
   * @return the name under which a {@link Publication} makes them visible
   */
  String stage(String tenant, Generation generation, List<IndexedDocument> documents);

  /** Gives up staged content, unless it was published after all. Never throws. */
  void discard(String staged);

  /** A hint that the tenant has a new version, to catch up and tidy in the background. */
  void changed(String tenant);

  /** Leases the index at the head's version or a later one. Never blocks. */
  CompletableFuture<IndexSnapshot> lease(TenantHead head);

  /** Whether background work is still making the tenant's searches quicker. Never blocks. */
  boolean isOptimizing(String tenant);

  /**
   * Blocks a bulk load for a few seconds at most, while going on would slow the searches under way.
   */
  void awaitRoom(String tenant);

  /** Leases the index that a reindex is filling, as of now. Never blocks. */
  CompletableFuture<IndexSnapshot> leaseStandby(String tenant);

  /** Blocks until the standby is as quick to search as it will get, and lists it. */
  Inventory settleStandby(String tenant);

  /** Reads the active index from storage, past every cache, and verifies it. Blocks. */
  Inventory audit(String tenant);

  /** Removes files that nothing refers to and that are older than {@code age}; returns how many. */
  int removeOrphans(Duration age);
}
