package dev.gannet.server.auth;

import dev.gannet.core.access.Revocation;
import dev.gannet.core.access.RevocationCatalog;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Revocations in memory. */
final class FakeCatalog implements RevocationCatalog {
  private final List<Entry> entries = new ArrayList<>();
  volatile boolean down;

  @Override
  public synchronized void add(Revocation revocation) {
    entries.add(new Entry(entries.size() + 1L, revocation));
  }

  @Override
  public synchronized CompletableFuture<List<Entry>> after(long serial, int limit) {
    return down
        ? CompletableFuture.failedFuture(
            new GannetException(ErrorCode.CATALOG_UNAVAILABLE, "It is down."))
        : CompletableFuture.completedFuture(entries.stream().skip(serial).limit(limit).toList());
  }
}
