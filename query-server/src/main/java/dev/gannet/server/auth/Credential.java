package dev.gannet.server.auth;

import dev.gannet.core.access.Caller;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A token whose signature and claims have been checked.
 *
 * @param standing its caller as of now. It is asked at each request, so must be cheap, and fails if
 *     the token has been withdrawn since
 */
record Credential(Instant expiresAt, Supplier<CompletableFuture<Caller>> standing) {
  static GannetException refusal(String message) {
    return new GannetException(ErrorCode.UNAUTHENTICATED, message);
  }
}
