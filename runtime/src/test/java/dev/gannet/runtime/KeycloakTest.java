package dev.gannet.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.servers.KeycloakServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeycloakTest {
  private static final float[] V = {1, 0};

  /** One test, because Keycloak is slow to start. */
  @Test
  void usersSignInThroughARotationAndAnOutage(@TempDir Path folder) {
    Client local = TestCluster.shared().node().vectorTenant(2);
    String tenant = local.tenant();
    Map<String, String> variables;
    String current;
    try (KeycloakServer keycloak = new KeycloakServer(folder)) {
      variables = keycloak.variables();
      try (Node node = TestCluster.shared().start(variables)) {
        Client ann =
            new Client(node, tenant, keycloak.token("ann", tenant, "editor", "hr", "staff"));
        Client bob = new Client(node, tenant, keycloak.token("bob", tenant, "reader", "staff"));
        Client eve = new Client(node, tenant, keycloak.token("eve", "other", "admin", "hr"));
        ann.put(
            List.of(
                Client.record("hr", "word", V, "group:hr"),
                Client.record("bob's", "word", V, "user:bob")));
        assertThat(ann.find("word")).containsExactly("hr");
        assertThat(bob.find("word")).containsExactly("bob's");
        bob.call("DELETE", "/v1/documents/hr", null).error(403, "FORBIDDEN");
        eve.get("/v1/documents?tenant=" + tenant).error(404, "NOT_FOUND");

        keycloak.rotateKey(true);
        current = keycloak.token("ann", tenant, "reader", "hr");
        assertThat(new Client(node, tenant, current).find("word")).containsExactly("hr");
        assertThat(ann.get("/v1/documents").error(401, "UNAUTHENTICATED")).contains("key");
      }
    }

    try (Node node = TestCluster.shared().start(variables)) {
      new Client(node, tenant, current).get("/v1/documents").error(503, "SIGN_ON_UNAVAILABLE");
      local.on(node).get("/v1/documents").ok();
    }
  }
}
