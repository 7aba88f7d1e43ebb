package dev.gannet.ingest.temporal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.gannet.core.io.Digests;
import io.temporal.api.common.v1.Payload;
import io.temporal.common.converter.CodecDataConverter;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.payload.codec.PayloadCodec;
import io.temporal.payload.codec.PayloadCodecException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts every payload and failure message with AES-256-GCM. A payload names its key, so that
 * keys can be rotated while workflows run. Its data is the nonce, then the ciphertext.
 */
public final class PayloadCipher implements PayloadCodec {
  private static final String ENCODING = "encoding";
  private static final String KEY_ID = "encryption-key-id";
  private static final ByteString ENCRYPTED = ByteString.copyFromUtf8("binary/encrypted");
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final SecureRandom random = new SecureRandom();
  private final Map<String, SecretKeySpec> keys = new HashMap<>();
  private final String currentKey;

  /** The first secret encrypts, and all decrypt. A key's id is part of its hash. */
  PayloadCipher(List<String> secrets) {
    secrets.forEach(
        secret -> keys.put(idOf(secret), new SecretKeySpec(derive("key", secret), "AES")));
    currentKey = idOf(secrets.getFirst());
  }

  public static DataConverter converter(List<String> secrets) {
    return new CodecDataConverter(
        DefaultDataConverter.newDefaultInstance(), List.of(new PayloadCipher(secrets)), true);
  }

  private static String idOf(String secret) {
    return HexFormat.of().formatHex(derive("id", secret), 0, 6);
  }

  private static byte[] derive(String purpose, String secret) {
    return Digests.named("SHA-256").digest((purpose + "\n" + secret).getBytes(UTF_8));
  }

  @Override
  public List<Payload> encode(List<Payload> payloads) {
    return payloads.stream().map(this::encrypt).toList();
  }

  @Override
  public List<Payload> decode(List<Payload> payloads) {
    return payloads.stream().map(this::decrypt).toList();
  }

  private Payload encrypt(Payload plain) {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    return Payload.newBuilder()
        .putMetadata(ENCODING, ENCRYPTED)
        .putMetadata(KEY_ID, ByteString.copyFromUtf8(currentKey))
        .setData(
            ByteString.copyFrom(nonce)
                .concat(
                    ByteString.copyFrom(
                        crypt(Cipher.ENCRYPT_MODE, currentKey, nonce, plain.toByteArray()))))
        .build();
  }

  /** A plain payload passes, since that is what Temporal's own tools send with a signal. */
  private Payload decrypt(Payload payload) {
    if (!ENCRYPTED.equals(payload.getMetadataMap().get(ENCODING))) {
      return payload;
    }
    ByteString data = payload.getData();
    String key = payload.getMetadataOrThrow(KEY_ID).toStringUtf8();
    try {
      return Payload.parseFrom(
          crypt(
              Cipher.DECRYPT_MODE,
              key,
              data.substring(0, NONCE_BYTES).toByteArray(),
              data.substring(NONCE_BYTES).toByteArray()));
    } catch (InvalidProtocolBufferException e) {
      throw new PayloadCodecException(e);
    }
  }

  private byte[] crypt(int mode, String keyId, byte[] nonce, byte[] input) {
    SecretKeySpec key = keys.get(keyId);
    if (key == null) {
      throw new PayloadCodecException(
          "A payload is encrypted with key "
              + keyId
              + ", which is not among `temporal_payload_keys`. Another installation may be using"
              + " these task queues.");
    }
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw new PayloadCodecException(e);
    }
  }
}
