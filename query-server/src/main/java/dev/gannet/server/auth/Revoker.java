package dev.gannet.server.auth;

import dev.gannet.core.Names;
import dev.gannet.core.access.Revocation;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Revokes locally issued tokens. Every method blocks. */
public final class Revoker {
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final LocalTokens tokens;
  private final Consumer<Revocation> store;
  private final InstantSource clock;

  public Revoker(LocalTokens tokens, Consumer<Revocation> store, InstantSource clock) {
    this.tokens = tokens;
    this.store = store;
    this.clock = clock;
  }

  /** Takes a token or its id, which errors call {@code field} and never quote. */
  public Revocation token(String tenant, String field, String tokenOrId) {
    if (ID.matcher(tokenOrId).matches()) {
      return revoke(tenant, Revocation.Kind.TOKEN, tokenOrId.toLowerCase(Locale.ROOT), null);
    }
    LocalTokens.Issued token =
        LocalTokens.parse(tokenOrId)
            .flatMap(tokens::read)
            .orElseThrow(
                () ->
                    GannetException.invalid(
                        field,
                        "must be a token from this installation's `gannet token`, or its id"
                            + " (`jti`)."));
    if (!tenant.equals(Revocation.EVERY_TENANT) && !token.caller().tenants().contains(tenant)) {
      throw new GannetException(
          ErrorCode.NOT_FOUND,
          "That token is not for the tenant `" + tenant + "`; an admin of its own can revoke it.");
    }
    return revoke(tenant, Revocation.Kind.TOKEN, token.id(), token.expiresAt());
  }

  /** Revokes the subject's tokens that have been issued so far. */
  public Revocation subject(String tenant, String subject) {
    return revoke(tenant, Revocation.Kind.SUBJECT, Names.normalized("subject", subject), null);
  }

  private Revocation revoke(
      String tenant, Revocation.Kind kind, String name, @Nullable Instant expiresAt) {
    Revocation revocation =
        new Revocation(
            tenant, kind, name, clock.instant().truncatedTo(ChronoUnit.MICROS), expiresAt);
    store.accept(revocation);
    return revocation;
  }
}
