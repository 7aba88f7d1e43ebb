package dev.gannet.server.auth;

import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Revocation;
import dev.gannet.core.access.RevocationCatalog;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A node's copy of the catalog's revocations. */
public final class RevocationList implements AutoCloseable {
  private static final Duration EVERY = Duration.ofSeconds(1);

  /** The longest that another node's revocation can go unnoticed. It allows for a slow read. */
  private static final Duration TRUSTED = Duration.ofSeconds(5);

  /** Rows are decoded on an event loop. */
  private static final int PAGE = 1000;

  private record Key(String tenant, Revocation.Kind kind, String name) {}

  private final RevocationCatalog catalog;
  private final InstantSource clock;
  private final Poller poller;
  private final Map<Key, Revocation> revoked = new ConcurrentHashMap<>();
  private volatile long serial;

  /** Starts to read the list. {@code maxStaleness} is how old it may be with the catalog down. */
  public RevocationList(
      Vertx vertx, RevocationCatalog catalog, Duration maxStaleness, InstantSource clock) {
    this.catalog = catalog;
    this.clock = clock;
    Duration trusted = Collections.max(List.of(TRUSTED, maxStaleness));
    poller =
        new Poller(vertx, new Poller.Pace(EVERY, trusted, Duration.ZERO), clock, this::catchUp);
    poller.start();
  }

  /** Blocks until it is durable. From then on this node honours it. */
  public void add(Revocation revocation) {
    catalog.add(revocation);
    remember(revocation);
  }

  private CompletableFuture<?> catchUp() {
    return catalog
        .after(serial, PAGE)
        .thenCompose(
            entries -> {
              for (RevocationCatalog.Entry entry : entries) {
                remember(entry.revocation());
                serial = entry.serial();
              }
              if (entries.size() == PAGE) {
                return catchUp().thenApply(_ -> true);
              }
              if (!entries.isEmpty()) {
                forgetExpired();
              }
              return CompletableFuture.completedFuture(true);
            });
  }

  private void remember(Revocation revocation) {
    revoked.merge(
        new Key(revocation.tenant(), revocation.kind(), revocation.name()),
        revocation,
        (known, other) -> other.at().isAfter(known.at()) ? other : known);
  }

  private void forgetExpired() {
    // A day late, in case the clock is set back.
    Instant past = clock.instant().minus(Duration.ofDays(1));
    revoked.values().removeIf(each -> each.expiresAt() != null && each.expiresAt().isBefore(past));
  }

  /** The token's caller, less the tenants that have revoked it. Never blocks. */
  CompletableFuture<Caller> standing(LocalTokens.Issued token) {
    return poller.whenCurrent(() -> revoked.isEmpty() ? token.caller() : remaining(token));
  }

  private Caller remaining(LocalTokens.Issued token) {
    Caller caller = token.caller();
    List<String> tenants =
        caller.tenants().stream().filter(tenant -> !isRevoked(token, tenant)).toList();
    if (tenants.isEmpty() || isRevoked(token, Revocation.EVERY_TENANT)) {
      throw Credential.refusal("The token has been revoked; `gannet token` prints a new one.");
    }
    return new Caller(tenants, caller.role(), caller.principals(), caller.delegate());
  }

  private boolean isRevoked(LocalTokens.Issued token, String tenant) {
    String subject = token.subject();
    Revocation ofSubject =
        subject == null ? null : revoked.get(new Key(tenant, Revocation.Kind.SUBJECT, subject));
    return (ofSubject != null && !token.issuedAt().isAfter(ofSubject.at()))
        || revoked.containsKey(new Key(tenant, Revocation.Kind.TOKEN, token.id()));
  }

  @Override
  public void close() {
    poller.close();
  }
}
