package dev.gannet.server.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jose.jwk.AsymmetricJWK;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyType;
import com.nimbusds.jwt.SignedJWT;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A provider's public keys at one time. A key is known by its thumbprint: ids may be reused. */
final class SigningKeys {
  static final SigningKeys NONE = new SigningKeys(new JWKSet());
  private static final int SHORTEST_RSA_KEY = 2048;

  private final Map<String, JWK> byName = new HashMap<>();

  SigningKeys(JWKSet published) {
    for (JWK key : published.getKeys()) {
      if (key.getKeyType().equals(KeyType.EC)
          || (key.getKeyType().equals(KeyType.RSA) && key.size() >= SHORTEST_RSA_KEY)) {
        byName.put(name(key), key);
      }
    }
  }

  private static String name(JWK key) {
    try {
      return key.computeThumbprint()
          + " "
          + key.getKeyID()
          + " "
          + key.getAlgorithm()
          + " "
          + key.getKeyUse();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  boolean has(String name) {
    return byName.containsKey(name);
  }

  /** The name of the key that signed the token. */
  Optional<String> signer(SignedJWT jwt) {
    JWKMatcher wanted = JWKMatcher.forJWSHeader(jwt.getHeader());
    return byName.entrySet().stream()
        .filter(key -> wanted.matches(key.getValue()) && signed(key.getValue(), jwt))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static boolean signed(JWK key, SignedJWT jwt) {
    try {
      return jwt.verify(
          new DefaultJWSVerifierFactory()
              .createJWSVerifier(jwt.getHeader(), ((AsymmetricJWK) key).toPublicKey()));
    } catch (JOSEException _) {
      return false;
    }
  }
}
