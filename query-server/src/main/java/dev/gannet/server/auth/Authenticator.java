package dev.gannet.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jwt.SignedJWT;
import dev.gannet.core.access.Caller;
import dev.gannet.core.error.GannetException;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds the caller behind a bearer token. A token is checked once, and then remembered. */
public final class Authenticator {
  private static final String SCHEME = "Bearer ";
  private static final int CACHED_CHARACTERS = 32 << 20;

  private final LocalTokens local;
  private final RevocationList revocations;
  private final @Nullable SignOn signOn;
  private final InstantSource clock;
  private final Cache<String, Credential> checked =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_CHARACTERS)
          .weigher((String header, Credential _) -> header.length())
          .build();

  public Authenticator(
      LocalTokens local, RevocationList revocations, @Nullable SignOn signOn, InstantSource clock) {
    this.local = local;
    this.revocations = revocations;
    this.signOn = signOn;
    this.clock = clock;
  }

  /** Takes an {@code Authorization} header. Never blocks; for a known token it is done at once. */
  public CompletableFuture<Caller> authenticate(@Nullable String header) {
    try {
      if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
        throw Credential.refusal("Send `Authorization: Bearer TOKEN`; `gannet token` prints one.");
      }
      Credential known = checked.getIfPresent(header);
      if (known != null) {
        return admit(known);
      }
      return check(header.substring(SCHEME.length()))
          .thenCompose(
              fresh -> {
                checked.put(header, fresh);
                return admit(fresh);
              });
    } catch (GannetException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** The algorithm picks the checker, so a provider's public key never serves as a secret. */
  private CompletableFuture<Credential> check(String token) {
    SignedJWT jwt =
        LocalTokens.parse(token)
            .orElseThrow(
                () ->
                    Credential.refusal(
                        "The token is not a signed JWT; `gannet token` prints one."));
    if (jwt.getHeader().getAlgorithm().equals(LocalTokens.ALGORITHM)) {
      return CompletableFuture.completedFuture(checkLocal(jwt));
    }
    if (signOn == null) {
      throw Credential.refusal(
          "The token is not from `gannet token`, and single sign-on is off; `oidc_issuer` and"
              + " `oidc_audience` turn it on.");
    }
    return signOn.check(jwt);
  }

  private Credential checkLocal(SignedJWT jwt) {
    LocalTokens.Issued token =
        local
            .read(jwt)
            .orElseThrow(
                () ->
                    Credential.refusal(
                        "The token was not signed with this installation's key; `gannet token`"
                            + " prints a new one."));
    return new Credential(token.expiresAt(), () -> revocations.standing(token));
  }

  private CompletableFuture<Caller> admit(Credential credential) {
    if (!clock.instant().isBefore(credential.expiresAt())) {
      throw Credential.refusal("The token has expired; sign in again, or run `gannet token`.");
    }
    return credential.standing().get();
  }
}
