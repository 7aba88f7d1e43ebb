package dev.gannet.inference.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.Digests;
import dev.gannet.core.io.Disk;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.model.Embedder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Tells whether a provider serves the model that the indexes were made with, since a name proves
 * nothing. It is the first provider's vector of a fixed text, kept from the first time it answered.
 */
final class Fingerprint {
  static final String TEXT = "Gannets fold their wings and dive for fish from thirty metres up.";

  /** Providers of one model differ by their precision. Other models are nowhere near. */
  private static final double LEAST_COSINE = 0.98;

  private final Path file;

  Fingerprint(RemoteSettings settings) {
    file =
        settings
            .memory()
            .resolve(
                "model-"
                    + Digests.sha256(settings.model().getBytes(UTF_8)).substring(0, 16)
                    + ".json");
  }

  boolean isKnown() {
    return Files.exists(file);
  }

  /**
   * Keeps {@code vector} if none is known yet. Before there is an installation, nothing is kept.
   */
  boolean matches(float[] vector) {
    if (Files.notExists(requireNonNull(file.getParent()))) {
      return true;
    }
    float[] known;
    try {
      known =
          JsonInput.read(
              Disk.readOrCreate(file, () -> Json.MAPPER.writeValueAsString(vector)).getBytes(UTF_8),
              JsonInput::vector);
    } catch (IOException e) {
      throw GannetException.storage("keep the embedding model's fingerprint", e);
    }
    return known.length == vector.length && Embedder.cosine(known, vector) >= LEAST_COSINE;
  }

  Path file() {
    return file;
  }
}
