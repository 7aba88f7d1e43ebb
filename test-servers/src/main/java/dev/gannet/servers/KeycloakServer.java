package dev.gannet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Keycloak on loopback, whose realm follows the recipe in {@code docs/security.md}. */
public final class KeycloakServer implements AutoCloseable {
  private static final String REALM = "/admin/realms/gannet";
  private static final String KEY_PROVIDER = "org.keycloak.keys.KeyProvider";
  private static final JsonMapper JSON = JsonMapper.shared();

  private final int port = ServerProcess.freePort();
  private final String password = UUID.randomUUID().toString();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ServerProcess process;

  /** Returns once it is ready, which takes most of a minute. */
  public KeycloakServer(Path folder) {
    Path home = folder.toAbsolutePath().resolve("keycloak");
    install(home);
    ProcessBuilder command =
        new ProcessBuilder(
            "sh",
            home.resolve("bin/kc.sh").toString(),
            "start-dev",
            "--http-host=127.0.0.1",
            "--http-port=" + port,
            "--cache=local",
            "--db=dev-mem",
            "--import-realm");
    command.environment().keySet().removeIf(name -> name.startsWith("KC_"));
    command
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "JAVA_OPTS",
                "-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1",
                // Or it would look for SSSD on the machine's own bus.
                "DBUS_SYSTEM_BUS_ADDRESS",
                "unix:path=" + home.resolve("no-bus"),
                "KC_BOOTSTRAP_ADMIN_USERNAME",
                "admin",
                "KC_BOOTSTRAP_ADMIN_PASSWORD",
                password));
    process = new ServerProcess(command, folder, () -> isReady(folder.resolve("server.log")));
    process.start();
  }

  private static void install(Path home) {
    Path archive =
        Path.of(System.getProperty("gannet.root", ""), "test-servers/target/keycloak.zip");
    if (Files.notExists(archive)) {
      throw Programs.missing(
          "Keycloak is not fetched; run `./mvnw -pl test-servers generate-test-resources`.");
    }
    try (FileSystem zip = FileSystems.newFileSystem(archive);
        Stream<Path> entries = Files.walk(zip.getPath("/"));
        InputStream realm = KeycloakServer.class.getResourceAsStream("keycloak-realm.json")) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        Path file = home.resolve(entry.subpath(1, entry.getNameCount()).toString());
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.copy(entry, file);
      }
      Files.copy(
          requireNonNull(realm),
          Files.createDirectories(home.resolve("data/import")).resolve("gannet-realm.json"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Until its log says so, whatever answers on the port may be another program. */
  private boolean isReady(Path log) {
    try {
      if (!new String(Files.readAllBytes(log), UTF_8).contains("Listening on: " + url(""))) {
        return false;
      }
      signIn("master", "admin-cli", "admin");
      return true;
    } catch (IOException | CompletionException | IllegalStateException _) {
      return false;
    }
  }

  /** The variables with which Gannet accepts this server's tokens. */
  public Map<String, String> variables() {
    return Map.of(
        "GANNET_OIDC_ISSUER", url("/realms/gannet").toString(),
        "GANNET_OIDC_AUDIENCE", "gannet",
        "GANNET_OIDC_SUBJECT_CLAIM", "preferred_username",
        "GANNET_OIDC_ROLE_CLAIM", "resource_access.gannet.roles");
  }

  /**
   * Creates or replaces a user, and signs in. The access token lasts an hour.
   *
   * @param user in lower case, of three characters or more
   * @param role {@code reader}, {@code editor} or {@code admin}
   */
  public String token(String user, String tenant, String role, String... groups) {
    administer(
        "POST",
        "/partialImport",
        Map.of(
            "ifResourceExists",
            "SKIP",
            "groups",
            Stream.of(groups).map(group -> Map.of("name", group, "path", "/" + group)).toList()));
    Map<String, Object> account =
        Map.of(
            "username",
            user,
            "enabled",
            true,
            "firstName",
            user,
            "lastName",
            "Tester",
            "email",
            user + "@example.invalid",
            "attributes",
            Map.of("tenant", List.of(tenant)),
            "groups",
            Stream.of(groups).map(group -> "/" + group).toList(),
            "clientRoles",
            Map.of("gannet", List.of(role)),
            "credentials",
            List.of(Map.of("type", "password", "value", password)));
    administer(
        "POST",
        "/partialImport",
        Map.of("ifResourceExists", "OVERWRITE", "users", List.of(account)));
    return signIn("gannet", "app", user);
  }

  /**
   * Signs with a new key from now on, and goes on publishing the earlier ones unless told not to.
   */
  public void rotateKey(boolean withdrawEarlier) {
    JsonNode earlier = administer("GET", "/components?type=" + KEY_PROVIDER, null);
    administer(
        "POST",
        "/components",
        Map.of(
            "name",
            UUID.randomUUID().toString(),
            "providerId",
            "rsa-generated",
            "providerType",
            KEY_PROVIDER,
            "config",
            Map.of("priority", List.of(Long.toString(System.currentTimeMillis())))));
    for (JsonNode key : earlier) {
      if (withdrawEarlier && key.path("providerId").asString().equals("rsa-generated")) {
        administer("DELETE", "/components/" + key.path("id").asString(), null);
      }
    }
  }

  private String signIn(String realm, String client, String user) {
    String form =
        "grant_type=password&client_id=%s&username=%s&password=%s"
            .formatted(client, URLEncoder.encode(user, UTF_8), password);
    return send(HttpRequest.newBuilder(url("/realms/" + realm + "/protocol/openid-connect/token"))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(form)))
        .path("access_token")
        .asString();
  }

  private JsonNode administer(String method, String path, @Nullable Object body) {
    return send(
        HttpRequest.newBuilder(url(REALM + path))
            .header("Authorization", "Bearer " + signIn("master", "admin-cli", "admin"))
            .header("Content-Type", "application/json")
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(
                    body == null ? "" : JSON.writeValueAsString(body))));
  }

  private JsonNode send(HttpRequest.Builder request) {
    HttpResponse<String> response =
        http.sendAsync(
                request.timeout(Duration.ofMinutes(1)).build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    if (response.statusCode() >= 300) {
      throw new IllegalStateException(response + ": " + response.body());
    }
    return JSON.readTree(response.body());
  }

  private URI url(String path) {
    return URI.create("http://127.0.0.1:" + port + path);
  }

  /** Ends it for good: it keeps its state in memory. */
  @Override
  public void close() {
    process.close();
    http.shutdownNow();
  }
}
