package dev.gannet.server.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import dev.gannet.core.concurrent.Futures;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RevocationListTest {
  /** Signed with {@link #tokens}' key before tokens had ids. */
  private static final String WITHOUT_ID =
      "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9.eyJ0ZW5hbnRzIjpbImEiXSwicm9sZSI6ImVkaXRvciIsImdyb3VwcyI6WyJociJdLCJkZWxlZ2F0ZSI6ZmFsc2UsImV4cCI6NDk1MjQ4ODMwOCwic3ViIjoiem_DqyIsImlhdCI6MTc5ODg4ODMwOCwiaXNzIjoiZ2FubmV0In0.MUIo0rIF98sG03ryy6W5JzYooZe8CBgSvWpwuocFR5o";

  private final Vertx vertx = Vertx.vertx();
  private final FakeCatalog catalog = new FakeCatalog();
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final LocalTokens tokens = new LocalTokens("0123456789abcdef".repeat(4), () -> now);
  private final RevocationList list = new RevocationList(vertx, catalog, Duration.ZERO, () -> now);
  private final Revoker here = new Revoker(tokens, list::add, () -> now);
  private final Revoker elsewhere = new Revoker(tokens, catalog::add, () -> now);
  private final Authenticator authenticator = new Authenticator(tokens, list, null, () -> now);

  @AfterEach
  void close() {
    vertx.close().await();
  }

  private String token() {
    return tokens.issue(
        new LocalTokens.Grant(List.of("a"), Role.READER, "ann", List.of(), false),
        Duration.ofHours(1));
  }

  private Caller caller(String token) {
    return Futures.await(authenticator.authenticate("Bearer " + token));
  }

  private void assertRevoked(String token) {
    assertThatThrownBy(() -> caller(token)).hasMessageContaining("revoked");
  }

  @Test
  void aTokenWithoutAnIdWorksUntilRevokedHoweverItIsSpelt() {
    assertThat(caller(WITHOUT_ID))
        .isEqualTo(
            new Caller(List.of("a"), Role.EDITOR, Principals.of("zoë", List.of("hr")), false));
    here.token("a", "token", WITHOUT_ID);
    assertRevoked(WITHOUT_ID);
    assertRevoked(WITHOUT_ID + "=");
  }

  @Test
  void aSubjectsTokensAreRevokedUpToTheMicrosecond() {
    String before = token();
    here.subject("a", "ann");
    here.subject("a", "zoe\u0308");
    now = now.plusNanos(1000);
    assertRevoked(before);
    assertRevoked(WITHOUT_ID);
    assertThat(caller(token()).tenants()).containsExactly("a");
  }

  @Test
  void anotherNodesRevocationHoldsAfterFiveSecondsHoweverManyCameFirst() {
    String token = token();
    caller(token);
    for (int i = 0; i < 2500; i++) {
      elsewhere.subject("a", "user" + i);
    }
    elsewhere.token("a", "token", token);
    now = now.plusSeconds(5);
    assertRevoked(token);
  }

  @Test
  void requestsReadNoCatalogButAStaleListAdmitsNobody() {
    String token = token();
    catalog.down = true;
    assertThat(caller(token).tenants()).containsExactly("a");
    now = now.plusSeconds(5);
    assertThatThrownBy(() -> caller(token)).hasMessage("It is down.");
    catalog.down = false;
    assertThat(caller(token).tenants()).containsExactly("a");
  }
}
