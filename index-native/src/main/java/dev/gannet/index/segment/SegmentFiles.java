package dev.gannet.index.segment;

import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.tenant.Side;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Compares the segment files in the object store with the catalog's record. Every method blocks.
 */
public final class SegmentFiles {
  /**
   * Only names that {@link SegmentStore} gives, since the store may hold an operator's files too.
   */
  private static final Pattern OWN_NAME = Pattern.compile("[0-9a-f-]{36}\\.seg");

  private final SegmentCatalog catalog;
  private final ObjectStore objects;

  public SegmentFiles(SegmentCatalog catalog, ObjectStore objects) {
    this.catalog = catalog;
    this.objects = objects;
  }

  /** Drops this node's copies of the tenant's active segments. */
  public void evictLive(String tenant) {
    try {
      for (Manifest.Entry entry :
          catalog.manifest(tenant, Side.ACTIVE, Long.MAX_VALUE, Set.of()).segments()) {
        objects.evict(entry.name());
      }
    } catch (IOException e) {
      throw GannetException.storage("clear the segment cache", e);
    }
  }

  /**
   * A name is registered before its file exists, so one that was listed and is unknown is no
   * build's.
   */
  public int removeOrphans(Instant olderThan) {
    try {
      List<String> listed = new ArrayList<>();
      objects.list(
          "",
          entry -> {
            if (OWN_NAME.matcher(entry.name()).matches()
                && entry.modifiedAt().isBefore(olderThan)) {
              listed.add(entry.name());
            }
          });
      Set<String> orphans = catalog.unknown(listed);
      for (String name : orphans) {
        objects.delete(name);
      }
      return orphans.size();
    } catch (IOException e) {
      throw GannetException.storage("remove orphaned segments", e);
    }
  }
}
