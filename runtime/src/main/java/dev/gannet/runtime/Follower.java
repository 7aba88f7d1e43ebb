package dev.gannet.runtime;

import dev.gannet.core.catalog.TenantCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.model.EmbedderSource;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.index.NativeIndex;
import java.util.Set;

/**
 * Fetches other nodes' new segments, and a reindex's model, before a search has to wait for them.
 */
record Follower(TenantCatalog tenants, NativeIndex index, EmbedderSource models) {
  /** Blocks only to read the catalog. A node that embeds no query needs no model. */
  void catchUp(boolean embedsQueries) {
    Set<String> loaded = index.loadedTenants();
    if (loaded.isEmpty()) {
      return;
    }
    for (TenantHead head : Futures.await(tenants.heads(loaded)).values()) {
      var _ = index.lease(head).thenAccept(IndexSnapshot::close);
      if (embedsQueries && head.standby() != null && head.embedsText()) {
        var _ = models.of(head.standby());
      }
    }
  }
}
