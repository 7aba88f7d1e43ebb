package dev.gannet.core.access;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Withdraws locally issued tokens from a tenant.
 *
 * @param name a token's id, or a subject
 * @param at a subject's tokens are revoked if they were issued no later than this
 * @param expiresAt when it stops mattering, if that is known
 */
public record Revocation(
    String tenant, Kind kind, String name, Instant at, @Nullable Instant expiresAt) {
  /** No tenant can have this name. */
  public static final String EVERY_TENANT = "*";

  /** What the name is. */
  public enum Kind {
    TOKEN,
    SUBJECT
  }
}
