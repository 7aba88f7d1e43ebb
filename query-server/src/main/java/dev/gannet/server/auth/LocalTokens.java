package dev.gannet.server.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.gannet.core.Names;
import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.jwt.JWTAuth;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Issues and checks the bearer tokens that Gannet signs itself. A checked token is remembered until
 * it expires.
 */
public final class LocalTokens {
  private static final String ISSUER = "gannet";
  private static final String SCHEME = "Bearer ";
  private static final int CACHED_CHARACTERS = 8 << 20;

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

  private record Checked(Caller caller, long expiresAtSecond) {}

  private final JWTAuth jwt;
  private final InstantSource clock;
  private final Cache<String, Checked> checked =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_CHARACTERS)
          .weigher((String header, Checked _) -> header.length())
          .build();

  public LocalTokens(Vertx vertx, String key, InstantSource clock) {
    this.clock = clock;
    this.jwt =
        JWTAuth.create(
            vertx,
            new JWTAuthOptions()
                .addPubSecKey(new PubSecKeyOptions().setAlgorithm("HS256").setBuffer(key))
                .setJWTOptions(new JWTOptions().setIssuer(ISSUER)));
  }

  public String issue(Grant grant, Duration lifetime) {
    JsonObject claims =
        new JsonObject()
            .put("tenants", new JsonArray(grant.caller().tenants()))
            .put("role", grant.role().name().toLowerCase(Locale.ROOT))
            .put("groups", new JsonArray(grant.groups()))
            .put("delegate", grant.delegate())
            .put("exp", clock.instant().plus(lifetime).getEpochSecond());
    if (grant.subject() != null) {
      claims.put("sub", grant.subject());
    }
    return jwt.generateToken(claims, new JWTOptions().setIssuer(ISSUER));
  }

  /** The caller behind an {@code Authorization} header. Never blocks. */
  public Future<Caller> authenticate(@Nullable String header) {
    if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return refuse("Send `Authorization: Bearer TOKEN`; `gannet token` prints one.");
    }
    Checked known = checked.getIfPresent(header);
    if (known != null) {
      return unlessExpired(known);
    }
    return jwt.authenticate(new TokenCredentials(header.substring(SCHEME.length()).strip()))
        .map(user -> read(user.attributes().getJsonObject("accessToken")))
        .compose(
            fresh -> {
              checked.put(header, fresh);
              return unlessExpired(fresh);
            },
            _ ->
                refuse(
                    "The token has expired or was not signed with this data folder's key; `gannet"
                        + " token` prints a new one."));
  }

  private Future<Caller> unlessExpired(Checked token) {
    return clock.millis() / 1000 < token.expiresAtSecond()
        ? Future.succeededFuture(token.caller())
        : refuse("The token has expired; `gannet token` prints a new one.");
  }

  private static Checked read(JsonObject claims) {
    Grant grant =
        new Grant(
            strings(claims, "tenants"),
            Role.valueOf(claims.getString("role").toUpperCase(Locale.ROOT)),
            claims.getString("sub"),
            strings(claims, "groups"),
            claims.getBoolean("delegate"));
    return new Checked(grant.caller(), claims.getLong("exp"));
  }

  private static List<String> strings(JsonObject claims, String name) {
    return claims.getJsonArray(name).stream().map(String.class::cast).toList();
  }

  private static Future<Caller> refuse(String message) {
    return Future.failedFuture(new GannetException(ErrorCode.UNAUTHENTICATED, message));
  }
}
