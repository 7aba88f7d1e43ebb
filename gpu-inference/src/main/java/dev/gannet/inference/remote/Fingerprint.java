package dev.gannet.inference.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.Digests;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.model.Embedder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a provider serves the model that the indexes were made with, since a name proves
 * nothing. It is the first provider's vector of a fixed text, kept from the first time it answered.
 */
final class Fingerprint {
  static final String TEXT = "Gannets fold their wings and dive for fish from thirty metres up.";

  /** Providers of one model differ by their precision. Other models are nowhere near. */
  private static final double LEAST_COSINE = 0.98;

  private final ObjectStore objects;
  private final boolean learns;
  private final String name;

  /** Held here too, so that a provider can be checked while the store is out. */
  private volatile float @Nullable [] known;

  Fingerprint(RemoteSettings settings) {
    objects = settings.memory().store().get();
    learns = settings.memory().learns();
    name = "model-" + Digests.sha256(settings.model().getBytes(UTF_8)).substring(0, 16) + ".json";
  }

  boolean isKnown() {
    return known != null || read() != null;
  }

  /** Keeps {@code vector} if none is known yet. */
  boolean matches(float[] vector) {
    float[] held = known;
    if (held != null && agree(held, vector)) {
      return true;
    }
    // Asked again, since an operator accepts a new model by removing the object.
    float[] stored = read();
    if (stored != null) {
      return agree(stored, vector);
    }
    if (learns) {
      try {
        objects.write(name, Json.MAPPER.writeValueAsBytes(vector));
      } catch (IOException e) {
        throw GannetException.storage("keep the embedding model's fingerprint", e);
      }
    }
    known = vector;
    return true;
  }

  private float @Nullable [] read() {
    try {
      float[] stored =
          objects.read(name).map(json -> JsonInput.read(json, JsonInput::vector)).orElse(null);
      known = stored;
      return stored;
    } catch (IOException e) {
      throw GannetException.storage("read the embedding model's fingerprint", e);
    }
  }

  private static boolean agree(float[] one, float[] other) {
    return one.length == other.length && Embedder.cosine(one, other) >= LEAST_COSINE;
  }

  /** Where it is kept. */
  @Override
  public String toString() {
    return objects + "/" + name;
  }
}
