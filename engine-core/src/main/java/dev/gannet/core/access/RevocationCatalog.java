package dev.gannet.core.access;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The revocations that all nodes honour. */
public interface RevocationCatalog {
  /** A revocation, with its place in the order of commits. */
  record Entry(long serial, Revocation revocation) {}

  /** Blocks until it is durable. */
  void add(Revocation revocation);

  /** The first entries after a serial, in order. Never blocks. */
  CompletableFuture<List<Entry>> after(long serial, int limit);
}
