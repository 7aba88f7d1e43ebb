package dev.gannet.server.auth;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.gannet.core.access.Caller;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Vertx;
import java.text.ParseException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Checks the access tokens of an OpenID provider. No method blocks. */
public final class SignOn implements AutoCloseable {
  /**
   * A withdrawn key works for a minute more, or for an hour if the provider is down. Anyone can
   * send a token with an unknown key, hence the gap.
   */
  private static final Poller.Pace PACE =
      new Poller.Pace(Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofSeconds(5));

  /** A provider whose clock is ahead issues tokens that start in our future. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private static final Set<JWSAlgorithm> ALGORITHMS =
      Set.of(
          JWSAlgorithm.RS256,
          JWSAlgorithm.RS384,
          JWSAlgorithm.RS512,
          JWSAlgorithm.PS256,
          JWSAlgorithm.PS384,
          JWSAlgorithm.PS512,
          JWSAlgorithm.ES256,
          JWSAlgorithm.ES384,
          JWSAlgorithm.ES512);

  /** A provider signs other things with the same keys, such as logout tokens. */
  private static final Pattern ACCESS_TOKEN_TYPE =
      Pattern.compile("(?i)(application/)?(at\\+)?jwt");

  private final OpenIdProvider provider;
  private final String audience;
  private final ClaimMapping mapping;
  private final InstantSource clock;
  private final Poller poller;

  /** A signature takes up to milliseconds to check, which is too long for an event loop. */
  private final Executor checkers = Pools.bounded("sign-ins", 2, 4096);

  private volatile SigningKeys keys = SigningKeys.NONE;

  /** Starts to fetch the keys, and does not wait for them. It closes the provider. */
  public SignOn(
      Vertx vertx,
      OpenIdProvider provider,
      String audience,
      ClaimMapping mapping,
      InstantSource clock) {
    this.provider = provider;
    this.audience = audience;
    this.mapping = mapping;
    this.clock = clock;
    poller =
        new Poller(
            vertx,
            PACE,
            clock,
            () -> provider.keys().thenAccept(set -> keys = new SigningKeys(set)));
    poller.start();
  }

  CompletableFuture<Credential> check(SignedJWT jwt) {
    return CompletableFuture.supplyAsync(() -> claims(jwt), checkers)
        .thenCompose(claims -> signer(jwt).thenApply(key -> credential(claims, key)));
  }

  /** Before the signature, so that a token meant for another service causes no fetch. */
  private JWTClaimsSet claims(SignedJWT jwt) {
    JWSHeader header = jwt.getHeader();
    if (!ALGORITHMS.contains(header.getAlgorithm())) {
      throw Credential.refusal(
          "The token's algorithm is not accepted; have the provider sign with RSA or ECDSA, such as"
              + " RS256.");
    }
    if (header.getType() != null
        && !ACCESS_TOKEN_TYPE.matcher(header.getType().getType()).matches()) {
      throw Credential.refusal(
          "The token's `typ` is not that of an access token; send one of those.");
    }
    JWTClaimsSet claims;
    try {
      claims = jwt.getJWTClaimsSet();
    } catch (ParseException | RuntimeException _) {
      throw Credential.refusal("The token's claims are malformed; sign in again.");
    }
    if (!provider.issuer().equals(claims.getIssuer())) {
      throw Credential.refusal(
          "The token's `iss` is not this server's `oidc_issuer`; sign in there.");
    }
    if (!claims.getAudience().contains(audience)) {
      throw Credential.refusal(
          "The token's `aud` lacks this server's `oidc_audience`; ask the provider for an access"
              + " token for it.");
    }
    return claims;
  }

  private CompletableFuture<String> signer(SignedJWT jwt) {
    return poller
        .whenCurrent(() -> keys)
        .thenApplyAsync(known -> known.signer(jwt), checkers)
        .thenCompose(
            signer ->
                signer.isPresent()
                    ? CompletableFuture.completedFuture(signer)
                    : poller.demand().thenApplyAsync(_ -> keys.signer(jwt), checkers))
        .thenApply(signer -> signer.orElseThrow(SignOn::unknownKey));
  }

  private Credential credential(JWTClaimsSet claims, String key) {
    if (claims.getExpirationTime() == null) {
      throw Credential.refusal("The token has no `exp`; have the provider limit its lifetime.");
    }
    if (claims.getNotBeforeTime() != null
        && claims.getNotBeforeTime().toInstant().isAfter(clock.instant().plus(CLOCK_SKEW))) {
      throw Credential.refusal("The token is not valid yet (`nbf`); check both machines' clocks.");
    }
    Caller caller = mapping.caller(claims.getClaims());
    Supplier<Caller> unlessWithdrawn =
        () -> {
          if (!keys.has(key)) {
            throw unknownKey();
          }
          return caller;
        };
    return new Credential(
        claims.getExpirationTime().toInstant(), () -> poller.whenCurrent(unlessWithdrawn));
  }

  private static GannetException unknownKey() {
    return Credential.refusal(
        "The token was not signed with a key that the provider now publishes; sign in again.");
  }

  @Override
  public void close() {
    poller.close();
    provider.close();
  }
}
