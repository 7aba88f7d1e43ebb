package dev.gannet.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Vertx;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignOnTest {
  private static final ClaimMapping USUAL =
      new ClaimMapping("sub", "tenant", "groups", "roles", null);
  private static final String ANN = "{'sub':'ann','tenant':'a'}";
  private static Vertx vertx;
  private static JWK first;
  private static JWK second;

  private final FakeProvider provider = new FakeProvider(vertx);
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

  private final LocalTokens local = new LocalTokens("k".repeat(32), () -> now);
  private final RevocationList revocations =
      new RevocationList(vertx, new FakeCatalog(), Duration.ZERO, () -> now);
  private SignOn signOn;
  private Authenticator authenticator;

  @BeforeAll
  static void open() throws JOSEException {
    vertx = Vertx.vertx();
    first = new RSAKeyGenerator(2048).keyID("first").generate();
    second = new ECKeyGenerator(Curve.P_256).keyID("second").generate();
  }

  @AfterAll
  static void closeAll() {
    vertx.close().await();
  }

  @AfterEach
  void close() {
    if (signOn != null) {
      signOn.close();
    }
    revocations.close();
    provider.close();
  }

  private void start(ClaimMapping mapping) {
    provider.published.add(first);
    signOn =
        new SignOn(vertx, new OpenIdProvider(provider.issuer, null), "gannet", mapping, () -> now);
    authenticator = new Authenticator(local, revocations, signOn, () -> now);
  }

  private JWTClaimsSet claims(String json) throws ParseException {
    Map<String, Object> claims =
        new HashMap<>(
            Map.of("iss", provider.issuer, "aud", "gannet", "exp", now.getEpochSecond() + 86_400));
    claims.putAll(JSONObjectUtils.parse(json.replace('\'', '"')));
    return JWTClaimsSet.parse(claims);
  }

  private String token(JWK key, String json) throws Exception {
    JWSAlgorithm algorithm = key instanceof RSAKey ? JWSAlgorithm.RS256 : JWSAlgorithm.ES256;
    return token(key, new JWSHeader.Builder(algorithm).keyID(key.getKeyID()).build(), json);
  }

  private String token(JWK key, JWSHeader header, String json) throws Exception {
    SignedJWT jwt = new SignedJWT(header, claims(json));
    jwt.sign(new DefaultJWSSignerFactory().createJWSSigner(key));
    return jwt.serialize();
  }

  private Caller caller(String token) {
    return Futures.await(authenticator.authenticate("Bearer " + token));
  }

  private void assertFails(String token, ErrorCode code, String words) {
    assertThatThrownBy(() -> caller(token))
        .isInstanceOfSatisfying(GannetException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContaining(words)
        .hasMessageNotContaining(token);
  }

  private void assertRefused(String token, String words) {
    assertFails(token, ErrorCode.UNAUTHENTICATED, words);
  }

  private static Caller ann(Role role, List<String> tenants, String... groups) {
    return new Caller(tenants, role, Principals.of("ann", List.of(groups)), false);
  }

  @Test
  void oktasShape() throws Exception {
    start(new ClaimMapping("sub", "tenant", "groups", "roles", "main"));
    assertThat(
            caller(
                token(
                    first,
                    "{'ver':1,'sub':'ann','uid':'00u1','scp':['openid'],'groups':['Everyone','HR']}")))
        .isEqualTo(ann(Role.READER, List.of("main"), "Everyone", "HR"));
    assertRefused(token(first, "{'sub':'ann','tenant':7}"), "`tenant` must be a string");
  }

  @Test
  void entrasShape() throws Exception {
    start(new ClaimMapping("oid", "tid", "groups", "roles", null));
    assertThat(
            caller(
                token(
                    first,
                    "{'sub':'pairwise','oid':'ann','tid':'72f9','groups':['5b1c'],'roles':['Other','Admin','reader'],'delegate':true}")))
        .isEqualTo(ann(Role.ADMIN, List.of("72f9"), "5b1c"));
    for (String overage : List.of("'hasgroups':true", "'_claim_names':{'groups':'src1'}")) {
      assertRefused(
          token(first, "{'oid':'ann','tid':'72f9'," + overage + "}"),
          "groups assigned to the application");
    }
  }

  @Test
  void aClaimIsFoundByItsPathEvenIfNamesHoldDots() throws Exception {
    start(
        new ClaimMapping(
            "sub",
            "https://example.com/tenants",
            "https://example.com/app.groups",
            "access.my.app.roles",
            null));
    assertThat(
            caller(
                token(
                    first,
                    """
                    {'sub':'ann','aud':['other','gannet'],'https://example.com/tenants':['a','b'],
                     'https://example.com/app':{'groups':'hr'},'access':{'my.app':{'roles':['editor']}}}
                    """)))
        .isEqualTo(ann(Role.EDITOR, List.of("a", "b"), "hr"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'sub':'ann','tenant':'a','iss':'https://example.invalid'} | `iss`
          {'sub':'ann','tenant':'a','aud':'other'}                   | `aud`
          {'sub':'ann','tenant':'a','aud':null}                      | `aud`
          {'sub':'ann','tenant':'a','exp':1}                         | expired
          {'sub':'ann','tenant':'a','exp':null}                      | `exp`
          {'sub':'ann','tenant':'a','nbf':4000000000}                | `nbf`
          {'sub':'ann','tenant':'a','groups':[1]}                    | `groups`
          {'sub':'ann','tenant':'~scratch'}                          | `tenant`
          {'sub':'ann','tenant':[]}                                  | `oidc_default_tenant`
          {'sub':'ann'}                                              | `oidc_default_tenant`
          {'tenant':'a'}                                             | `oidc_subject_claim`
          """)
  void aBadClaimIsNamed(String claims, String words) throws Exception {
    start(USUAL);
    assertRefused(token(first, claims), words);
  }

  @Test
  void onlyAnAccessTokenWithTheProvidersSignatureCounts() throws Exception {
    start(USUAL);
    assertRefused(new PlainJWT(claims(ANN)).serialize(), "not a signed JWT");
    assertRefused("bnVsbA.e30.e30", "not a signed JWT");
    for (JWSAlgorithm symmetric : JWSAlgorithm.Family.HMAC_SHA) {
      SignedJWT jwt = new SignedJWT(new JWSHeader(symmetric), claims(ANN));
      jwt.sign(new MACSigner(first.toRSAKey().toPublicKey().getEncoded()));
      assertRefused(jwt.serialize(), symmetric.equals(JWSAlgorithm.HS256) ? "key" : "algorithm");
    }
    String[] parts = token(first, ANN).split("\\.", -1);
    parts[1] = claims("{'sub':'ann','tenant':'b'}").toPayload().toBase64URL().toString();
    assertRefused(String.join(".", parts), "key");
    assertRefused(
        token(
            first,
            new JWSHeader.Builder(JWSAlgorithm.RS256)
                .type(new JOSEObjectType("logout+jwt"))
                .build(),
            ANN),
        "`typ`");
  }

  @Test
  void aKnownTokenWaitsForNothingUntilItExpires() throws Exception {
    start(USUAL);
    String token =
        token(first, "{'sub':'ann','tenant':'a','exp':" + (now.getEpochSecond() + 60) + "}");
    Caller caller = caller(token);
    assertThat(authenticator.authenticate("Bearer " + token).resultNow()).isSameAs(caller);
    now = now.plusSeconds(60);
    assertRefused(token, "expired");
  }

  @Test
  void anUnknownKeyRefetchesButNotTooOften() throws Exception {
    start(USUAL);
    String old = token(first, ANN);
    String rotated = token(second, ANN);
    caller(old);
    for (int i = 0; i < 20; i++) {
      assertRefused(rotated, "key");
    }
    assertThat(provider.fetches).hasValue(2);

    provider.published.add(second);
    now = now.plusSeconds(5);
    assertThat(caller(rotated)).isEqualTo(caller(old));

    provider.published.remove(first);
    now = now.plusSeconds(3600);
    assertRefused(old, "key");
    assertThat(caller(rotated).tenants()).containsExactly("a");
  }

  @Test
  void knownKeysOutlastAnOutageByAnHour() throws Exception {
    start(USUAL);
    String token = token(first, ANN);
    caller(token);
    provider.status = 500;
    now = now.plusSeconds(3599);
    assertThat(caller(token(first, ANN))).isEqualTo(caller(token));
    assertFails(token(second, ANN), ErrorCode.SIGN_ON_UNAVAILABLE, "HTTP 500");

    now = now.plusSeconds(1);
    assertFails(token, ErrorCode.SIGN_ON_UNAVAILABLE, "HTTP 500");
    LocalTokens.Grant grant =
        new LocalTokens.Grant(List.of("a"), Role.READER, "ann", List.of(), false);
    assertThat(caller(local.issue(grant, Duration.ofHours(1)))).isEqualTo(grant.caller());

    provider.status = 200;
    now = now.plusSeconds(5);
    assertThat(caller(token)).isEqualTo(grant.caller());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <html>                                      | JSON
          {"issuer":"https://example.invalid"}        | names the issuer
          {"issuer":"ISSUER"}                         | `jwks_uri`
          {"issuer":"ISSUER","jwks_uri":"keys.json"}  | `jwks_uri`
          """)
  void aBadDiscoveryDocumentIsNamed(String document, String words) throws Exception {
    provider.discovery = document.replace("ISSUER", provider.issuer);
    start(USUAL);
    assertFails(token(first, ANN), ErrorCode.SIGN_ON_UNAVAILABLE, words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://example.invalid", "example.invalid", "https://a:secret@example.invalid"})
  void anIssuerMustBeHttps(String issuer) {
    assertThatThrownBy(() -> new OpenIdProvider(issuer, null))
        .hasMessageContaining("https://")
        .hasMessageNotContaining("secret");
  }
}
