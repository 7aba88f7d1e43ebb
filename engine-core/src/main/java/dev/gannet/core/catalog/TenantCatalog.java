package dev.gannet.core.catalog;

import dev.gannet.core.tenant.Recipe;
import dev.gannet.core.tenant.TenantHead;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Port: tenants and groups in the catalog. Only {@link #heads} is on the search path; the rest
 * block.
 */
public interface TenantCatalog {

  /** Reads these tenants' rows now. One that never existed is left out. */
  CompletableFuture<Map<String, TenantHead>> heads(Set<String> tenants);

  TenantHead create(String tenant);

  /** Creates the tenant if needed. Refuses another recipe while the tenant has documents. */
  TenantHead setRecipe(String tenant, Recipe recipe);

  TenantHead setRecipeIfAbsent(String tenant, Recipe recipe);

  boolean delete(String tenant);

  long setGroup(String tenant, String group, List<String> members);
}
