package dev.gannet.server.tls;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.TrustManagerFactory;

/** A PEM file that a setting names. Its errors name both, and never quote the file. */
public record PemFile(String setting, Path path) {

  /** Trusts the certificates in the file, and no others. Blocks. */
  public TrustManagerFactory authorities(Vertx vertx) {
    PemTrustOptions options = new PemTrustOptions().addCertValue(read());
    try {
      return options.getTrustManagerFactory(vertx);
    } catch (Exception _) {
      throw invalid("must hold certificates in PEM (BEGIN CERTIFICATE)");
    }
  }

  Buffer read() {
    try {
      return Buffer.buffer(Files.readAllBytes(path));
    } catch (IOException e) {
      // A key pasted in place of its path would be quoted.
      if (path.toString().contains("-----") || path.toString().contains("\n")) {
        throw new GannetException(
            ErrorCode.INVALID_SETTING, "`" + setting + "` must be a file's path, not its content.");
      }
      throw invalid("cannot be read: " + GannetException.reason(e));
    }
  }

  GannetException invalid(String problem) {
    return new GannetException(
        ErrorCode.INVALID_SETTING, "`" + setting + "` (" + path + ") " + problem + ".");
  }
}
