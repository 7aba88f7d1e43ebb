package dev.gannet.server.tls;

import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.TrustOptions;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Set;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's certificate and, for mutual TLS, the authorities of its clients. */
public final class ServerTls {
  private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);

  private final KeyCertOptions identity;
  private final @Nullable TrustOptions clients;

  /** Reads and checks the files, so that a bad one stops the start instead of each handshake. */
  public ServerTls(
      Vertx vertx, PemFile certificate, PemFile key, @Nullable PemFile clientAuthorities) {
    // By itself first, so that the error names the file at fault.
    var _ = certificate.authorities(vertx);
    PemKeyCertOptions pem =
        new PemKeyCertOptions().setCertValue(certificate.read()).setKeyValue(key.read());
    X509Certificate leaf;
    boolean paired;
    try {
      X509KeyManager keys = (X509KeyManager) pem.getKeyManagerFactory(vertx).getKeyManagers()[0];
      String alias = pem.loadKeyStore(vertx).aliases().nextElement();
      leaf = keys.getCertificateChain(alias)[0];
      paired = arePair(keys.getPrivateKey(alias), leaf);
    } catch (Exception _) {
      throw key.invalid(
          "must hold the certificate's RSA or EC key, in PEM and with no password; `openssl pkey`"
              + " converts one");
    }
    if (!paired) {
      throw key.invalid(
          "is not the key of the first certificate in `" + certificate.setting() + "`");
    }
    try {
      leaf.checkValidity();
    } catch (CertificateException e) {
      LOG.warn(
          "Clients will refuse `{}`, which is not valid now ({}); renew it.",
          certificate.setting(),
          e.getMessage());
    }
    identity = pem;
    clients =
        clientAuthorities == null ? null : TrustOptions.wrap(clientAuthorities.authorities(vertx));
  }

  private static boolean arePair(PrivateKey key, X509Certificate certificate)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    return signature.verify(signed);
  }

  public void applyTo(HttpServerOptions options) {
    options
        .setSsl(true)
        .setKeyCertOptions(identity)
        .setEnabledSecureTransportProtocols(Set.of("TLSv1.2", "TLSv1.3"));
    if (clients != null) {
      options.setClientAuth(ClientAuth.REQUIRED).setTrustOptions(clients);
    }
  }
}
