package dev.gannet.storage.postgres;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.WrappedFactory;

/**
 * Gives the JDBC driver the certificates that the pool has, as Vert.x reads them. The driver's own
 * reader takes fewer kinds of key, so a URL could work until the next migration. The driver still
 * checks the host name.
 */
public final class JdbcTls extends WrappedFactory {
  private static final String ROOTS = "gannet.roots";
  private static final String CERTIFICATE = "gannet.certificate";
  private static final String KEY = "gannet.key";

  /** The driver's properties for a connection as safe as {@code to}. */
  public static Map<String, String> properties(PgConnectOptions to) {
    Map<String, String> properties = new HashMap<>();
    properties.put("sslmode", to.getSslMode().value);
    properties.put("sslfactory", JdbcTls.class.getName());
    ClientSSLOptions ssl = requireNonNullElse(to.getSslOptions(), new ClientSSLOptions());
    if (ssl.getTrustOptions() instanceof PemTrustOptions trust) {
      properties.put(ROOTS, trust.getCertValues().getFirst().toString());
    }
    if (ssl.getKeyCertOptions() instanceof PemKeyCertOptions own) {
      properties.put(CERTIFICATE, own.getCertValue().toString());
      properties.put(KEY, own.getKeyValue().toString());
    }
    return properties;
  }

  /** Called by the driver. */
  public JdbcTls(Properties properties) throws Exception {
    Vertx vertx = Vertx.vertx();
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys(properties, vertx), trust(properties, vertx), null);
      factory = context.getSocketFactory();
    } finally {
      vertx.close().await();
    }
  }

  private static KeyManager @Nullable [] keys(Properties properties, Vertx vertx) throws Exception {
    return properties.getProperty(KEY) == null
        ? null
        : new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(properties.getProperty(CERTIFICATE)))
            .setKeyValue(Buffer.buffer(properties.getProperty(KEY)))
            .getKeyManagerFactory(vertx)
            .getKeyManagers();
  }

  /** Null stands for the authorities that Java trusts. */
  private static TrustManager @Nullable [] trust(Properties properties, Vertx vertx)
      throws Exception {
    if (properties.getProperty(ROOTS) != null) {
      return new PemTrustOptions()
          .addCertValue(Buffer.buffer(properties.getProperty(ROOTS)))
          .getTrustManagerFactory(vertx)
          .getTrustManagers();
    }
    return SslMode.VERIFY_FULL.value.equals(properties.getProperty("sslmode"))
        ? null
        : new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
  }
}
