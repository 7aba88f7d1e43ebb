package dev.gannet.core.write;

import dev.gannet.core.catalog.DocumentCatalog;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Follows a tenant's usage through one plan, and refuses each document that would pass its quota.
 */
final class Allowance {
  private final Usage quota;
  private final Map<String, Long> sizes;
  private Usage total;

  private Allowance(Usage quota, Usage total, Map<String, Long> sizes) {
    this.quota = quota;
    this.total = total;
    this.sizes = new HashMap<>(sizes);
  }

  /** Makes one for each plan of these ids. Without a quota, it reads nothing. */
  static Supplier<Allowance> read(
      Usage quota, DocumentCatalog catalog, String tenant, Collection<String> ids) {
    boolean unlimited = quota.equals(Usage.UNLIMITED);
    Usage total = unlimited ? Usage.NONE : catalog.usage(tenant);
    Map<String, Long> sizes = unlimited ? Map.of() : catalog.sizes(tenant, ids);
    return () -> new Allowance(quota, total, sizes);
  }

  void store(String id, long bytes) {
    Usage growth = new Usage(1, bytes).minus(usedBy(id));
    if (!quota.admits(growth, total.plus(growth))) {
      String limit =
          total.documents() + growth.documents() > quota.documents()
              ? quota.documents() + " documents"
              : (quota.bytes() >> 20) + " MiB";
      throw new GannetException(
          ErrorCode.QUOTA_EXCEEDED,
          "The tenant may hold " + limit + ". Delete documents, or ask the operator for more.");
    }
    total = total.plus(growth);
    sizes.put(id, bytes);
  }

  void delete(String id) {
    total = total.minus(usedBy(id));
    sizes.remove(id);
  }

  private Usage usedBy(String id) {
    Long bytes = sizes.get(id);
    return bytes == null ? Usage.NONE : new Usage(1, bytes);
  }
}
