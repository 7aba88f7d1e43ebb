package dev.gannet.storage.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.TrustOptions;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManagerFactory;

/**
 * Reads a PostgreSQL URL with libpq's TLS parameters, whose files Vert.x does not know. They are
 * read on every call, so each new connection has the latest certificates.
 */
public final class PostgresUrl {
  private static final Set<String> TLS_PARAMETERS =
      Set.of("sslmode", "sslrootcert", "sslcert", "sslkey");

  /** As {@code sslrootcert}: the authorities that Java trusts. */
  private static final String SYSTEM = "system";

  private PostgresUrl() {}

  /** No message quotes the URL, which holds a password. */
  public static PgConnectOptions parse(String url) {
    Map<String, String> tls = new HashMap<>();
    PgConnectOptions options;
    try {
      options = PgConnectOptions.fromUri(takeTlsParameters(url.strip(), tls));
    } catch (IllegalArgumentException _) {
      throw invalid("must look like postgresql://user:password@host:5432/database.");
    }
    SslMode mode = mode(tls);
    return mode == SslMode.DISABLE
        ? options
        : options.setSslMode(mode).setSslOptions(sslOptions(mode, tls));
  }

  private static String takeTlsParameters(String url, Map<String, String> tls) {
    String[] halves = url.split("\\?", 2);
    StringJoiner rest = new StringJoiner("&", "?", "").setEmptyValue("");
    for (String parameter : halves.length == 1 ? new String[0] : halves[1].split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      String name = pair[0].toLowerCase(Locale.ROOT);
      if (pair.length == 2 && TLS_PARAMETERS.contains(name)) {
        tls.put(name, URLDecoder.decode(pair[1].replace("+", "%2B"), UTF_8));
      } else if (!parameter.isEmpty()) {
        rest.add(parameter);
      }
    }
    return halves[0] + rest;
  }

  /** Unlike libpq, it never lets a URL that names a certificate connect without using it. */
  private static SslMode mode(Map<String, String> tls) {
    boolean hasRoot = tls.containsKey("sslrootcert");
    boolean hasFiles = hasRoot || tls.containsKey("sslcert") || tls.containsKey("sslkey");
    SslMode mode;
    try {
      mode =
          SslMode.of(
              tls.getOrDefault(
                  "sslmode", hasRoot ? "verify-full" : hasFiles ? "require" : "prefer"));
    } catch (IllegalArgumentException _) {
      throw invalid(
          "needs an sslmode of disable, allow, prefer, require, verify-ca or verify-full.");
    }
    if (hasFiles && Set.of(SslMode.DISABLE, SslMode.ALLOW, SslMode.PREFER).contains(mode)) {
      throw invalid(
          "names certificates, so its sslmode must be require, verify-ca or verify-full.");
    }
    return mode == SslMode.REQUIRE && hasRoot ? SslMode.VERIFY_CA : mode;
  }

  private static ClientSSLOptions sslOptions(SslMode mode, Map<String, String> tls) {
    ClientSSLOptions ssl =
        new ClientSSLOptions()
            .setHostnameVerificationAlgorithm(mode == SslMode.VERIFY_FULL ? "HTTPS" : "");
    if (!tls.getOrDefault("sslrootcert", SYSTEM).equals(SYSTEM)) {
      ssl.setTrustOptions(
          new PemTrustOptions().addCertValue(pem(tls, "sslrootcert", "CERTIFICATE")));
    } else if (mode == SslMode.VERIFY_FULL) {
      ssl.setTrustOptions(systemTrust());
    } else if (mode == SslMode.VERIFY_CA) {
      // Anyone can have a public authority's certificate for some name.
      throw invalid("needs a file as sslrootcert, or sslmode=verify-full.");
    } else {
      ssl.setTrustAll(true);
    }
    if (tls.containsKey("sslcert") || tls.containsKey("sslkey")) {
      ssl.setKeyCertOptions(
          new PemKeyCertOptions()
              .setCertValue(pem(tls, "sslcert", "CERTIFICATE"))
              .setKeyValue(pem(tls, "sslkey", "(RSA |EC )?PRIVATE KEY")));
    }
    return ssl;
  }

  private static TrustOptions systemTrust() {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init((KeyStore) null);
      return TrustOptions.wrap(trust);
    } catch (GeneralSecurityException e) {
      throw invalid(
          "needs sslrootcert, since Java's trust store is unreadable: "
              + GannetException.reason(e)
              + ".");
    }
  }

  private static Buffer pem(Map<String, String> tls, String parameter, String label) {
    String file = tls.get(parameter);
    if (file == null) {
      throw invalid("needs both sslcert and sslkey, or neither.");
    }
    Buffer pem;
    try {
      pem = Buffer.buffer(Files.readAllBytes(Path.of(file)));
    } catch (IOException | InvalidPathException e) {
      throw invalid("has an unreadable " + parameter + ": " + GannetException.reason(e) + ".");
    }
    if (!Pattern.compile("-----BEGIN " + label + "-----").matcher(pem.toString()).find()) {
      throw invalid(
          "needs an unencrypted PEM file as " + parameter + ", and " + file + " is not one.");
    }
    return pem;
  }

  private static GannetException invalid(String problem) {
    return new GannetException(ErrorCode.INVALID_SETTING, "GANNET_DATABASE_URL " + problem);
  }
}
