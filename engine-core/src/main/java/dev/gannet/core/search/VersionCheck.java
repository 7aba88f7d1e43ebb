package dev.gannet.core.search;

import dev.gannet.core.catalog.TenantCatalog;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.TenantHead;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each search its tenant's row as read after the search arrived.
 *
 * <p>At most one catalog read is in flight. A search never joins a read that was already sent,
 * since that could miss a write acknowledged in between; it waits for the next one, which serves
 * everyone who arrived meanwhile, whatever their tenant.
 */
public final class VersionCheck {
  private record Known(TenantHead head, Instant asOf) {}

  private final TenantCatalog catalog;
  private final Duration maxStaleness;
  private final InstantSource clock;
  private final Map<String, Known> lastKnown = new ConcurrentHashMap<>();
  private Map<String, CompletableFuture<TenantHead>> waiting = new HashMap<>();
  private boolean inFlight;

  /** {@code maxStaleness} is how old an answer may be while the catalog is unreachable. */
  public VersionCheck(TenantCatalog catalog, Duration maxStaleness, InstantSource clock) {
    this.catalog = catalog;
    this.maxStaleness = maxStaleness;
    this.clock = clock;
  }

  /** Never blocks. */
  public CompletableFuture<TenantHead> current(String tenant) {
    CompletableFuture<TenantHead> head;
    synchronized (this) {
      head = waiting.computeIfAbsent(tenant, _ -> new CompletableFuture<>());
    }
    sendIfIdle();
    return head;
  }

  /** The tenant's index last time, if it embedded text: a guess that lets embedding start early. */
  @Nullable Generation lastEmbedding(String tenant) {
    Known known = lastKnown.get(tenant);
    return known != null && known.head().embedsText() ? known.head().generation() : null;
  }

  private void sendIfIdle() {
    Map<String, CompletableFuture<TenantHead>> served;
    synchronized (this) {
      if (inFlight || waiting.isEmpty()) {
        return;
      }
      inFlight = true;
      served = waiting;
      waiting = new HashMap<>();
    }
    Instant sentAt = clock.instant();
    var _ =
        catalog
            .heads(served.keySet())
            .whenComplete(
                (heads, failure) -> {
                  synchronized (this) {
                    inFlight = false;
                  }
                  served.forEach(
                      (tenant, result) -> {
                        if (failure == null) {
                          TenantHead head = heads.getOrDefault(tenant, TenantHead.absent(tenant));
                          lastKnown.put(tenant, new Known(head, sentAt));
                          result.complete(head);
                        } else {
                          fallBack(tenant, result, failure);
                        }
                      });
                  sendIfIdle();
                });
  }

  private void fallBack(String tenant, CompletableFuture<TenantHead> result, Throwable failure) {
    Known known = lastKnown.get(tenant);
    if (known != null
        && maxStaleness.isPositive()
        && known.asOf().plus(maxStaleness).isAfter(clock.instant())) {
      result.complete(known.head());
    } else {
      result.completeExceptionally(failure);
    }
  }
}
