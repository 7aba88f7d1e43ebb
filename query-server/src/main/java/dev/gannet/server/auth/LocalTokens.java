package dev.gannet.server.auth;

import static java.util.Objects.requireNonNullElseGet;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.gannet.core.Names;
import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Issues and reads the bearer tokens that Gannet signs itself. */
public final class LocalTokens {
  static final JWSAlgorithm ALGORITHM = JWSAlgorithm.HS256;
  private static final String ISSUER = "gannet";

  /** {@code iat} is too coarse to spare a token issued right after its subject was revoked. */
  private static final String ISSUED_MICROS = "iat_us";

  /** What a token allows. */
  public record Grant(
      List<String> tenants,
      Role role,
      @Nullable String subject,
      List<String> groups,
      boolean delegate) {
    Caller caller() {
      return new Caller(
          tenants.stream().map(Names::tenant).toList(),
          role,
          Principals.of(subject, groups),
          delegate);
    }
  }

  /** A token that was signed with this key. */
  record Issued(
      String id, @Nullable String subject, Caller caller, Instant issuedAt, Instant expiresAt) {}

  private final MACSigner signer;
  private final MACVerifier verifier;
  private final InstantSource clock;

  public LocalTokens(String key, InstantSource clock) {
    this.clock = clock;
    try {
      signer = new MACSigner(key);
      verifier = new MACVerifier(key);
    } catch (JOSEException e) {
      throw new GannetException(
          ErrorCode.INVALID_SETTING,
          "The key that signs tokens is shorter than 32 bytes; replace it as docs/security.md"
              + " says.",
          e);
    }
  }

  public String issue(Grant grant, Duration lifetime) {
    Instant now = clock.instant();
    JWTClaimsSet claims =
        new JWTClaimsSet.Builder()
            .issuer(ISSUER)
            .jwtID(UUID.randomUUID().toString())
            .claim(ISSUED_MICROS, ChronoUnit.MICROS.between(Instant.EPOCH, now))
            .subject(grant.subject())
            .claim("tenants", grant.caller().tenants())
            .claim("role", grant.role().name().toLowerCase(Locale.ROOT))
            .claim("groups", grant.groups())
            .claim("delegate", grant.delegate())
            .issueTime(Date.from(now))
            .expirationTime(Date.from(now.plus(lifetime)))
            .build();
    SignedJWT jwt =
        new SignedJWT(new JWSHeader.Builder(ALGORITHM).type(JOSEObjectType.JWT).build(), claims);
    try {
      jwt.sign(signer);
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return jwt.serialize();
  }

  /** Checks nothing but the form. */
  static Optional<SignedJWT> parse(String token) {
    try {
      return Optional.of(SignedJWT.parse(token.strip()));
    } catch (ParseException | RuntimeException _) {
      // Some malformed headers get past the library's own checks.
      return Optional.empty();
    }
  }

  /** Empty unless it was signed with this key. It may have expired. */
  Optional<Issued> read(SignedJWT jwt) {
    try {
      if (!jwt.verify(verifier)) {
        return Optional.empty();
      }
      JWTClaimsSet claims = jwt.getJWTClaimsSet();
      Grant grant =
          new Grant(
              claims.getStringListClaim("tenants"),
              Role.valueOf(claims.getStringClaim("role").toUpperCase(Locale.ROOT)),
              claims.getSubject(),
              claims.getStringListClaim("groups"),
              claims.getBooleanClaim("delegate"));
      Long micros = claims.getLongClaim(ISSUED_MICROS);
      return Optional.of(
          new Issued(
              // An older token has no id. One is made from what was signed, which has a single
              // spelling.
              requireNonNullElseGet(
                  claims.getJWTID(),
                  () -> UUID.nameUUIDFromBytes(jwt.getSigningInput()).toString()),
              grant.subject() == null ? null : Names.normalized("subject", grant.subject()),
              grant.caller(),
              micros == null
                  ? claims.getIssueTime().toInstant()
                  : Instant.EPOCH.plus(micros, ChronoUnit.MICROS),
              claims.getExpirationTime().toInstant()));
    } catch (JOSEException | ParseException _) {
      return Optional.empty();
    }
  }
}
