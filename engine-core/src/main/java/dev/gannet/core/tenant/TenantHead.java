package dev.gannet.core.tenant;

import org.jspecify.annotations.Nullable;

/**
 * A tenant's row in the catalog.
 *
 * @param version rises with each change that a reader can notice, and survives deletion
 * @param layout rises with each compaction
 * @param clearedAt the ticket of the tenant's last deletion; older writes are stale
 * @param generation null until the first document or embedding setting
 * @param acceptsVectors whether the embedding was set on purpose, so records may bring vectors
 */
public record TenantHead(
    String tenant,
    boolean exists,
    long version,
    long layout,
    long clearedAt,
    @Nullable Generation generation,
    boolean acceptsVectors) {

  public static TenantHead absent(String tenant) {
    return new TenantHead(tenant, false, 0, 0, 0, null, false);
  }

  public boolean embedsText() {
    return generation != null && generation.recipe().model() != null;
  }
}
