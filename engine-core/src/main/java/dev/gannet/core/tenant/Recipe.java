package dev.gannet.core.tenant;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an index is made with. Passages made by different recipes never share an index.
 *
 * @param model null when callers bring their own vectors
 * @param chunkTokens the longest passage, or 0 for the most that the model reads
 */
public record Recipe(
    Embedder.@Nullable Identity model,
    int dimensions,
    Metric metric,
    int chunker,
    int chunkTokens,
    int analyzer,
    Language language) {
  /** Keeps squared distances within a float at any number of dimensions. */
  private static final double LONGEST_VECTOR = 1e15;

  public Recipe(
      Embedder.@Nullable Identity model, int dimensions, Metric metric, int chunker, int analyzer) {
    this(model, dimensions, metric, chunker, 0, analyzer, Language.AUTO);
  }

  public Recipe in(Language other) {
    return new Recipe(model, dimensions, metric, chunker, chunkTokens, analyzer, other);
  }

  /** Whether the other gives the same vectors and terms; a model may go by another name. */
  public boolean sameAs(Recipe other) {
    return hasModelOf(other)
        && chunkTokens == other.chunkTokens
        && dimensions == other.dimensions
        && metric == other.metric
        && chunker == other.chunker
        && analyzer == other.analyzer
        && language.equals(other.language);
  }

  public boolean hasModelOf(Recipe other) {
    return Objects.equals(digest(), other.digest());
  }

  private @Nullable String digest() {
    return model == null ? null : model.digest();
  }

  public void requireModel(String tenant, Embedder.Identity running) {
    if (!running.digest().equals(digest())) {
      throw new GannetException(
          ErrorCode.MODEL_MISMATCH,
          "Tenant `%s` was indexed with %s, but this process runs %s. Set GANNET_EMBEDDING_MODEL to the first, or move the tenant with `gannet reindex`."
              .formatted(
                  tenant,
                  model == null ? "its callers' vectors" : describe(model),
                  describe(running)));
    }
  }

  private static String describe(Embedder.Identity model) {
    return model.name()
        + " ("
        + model.digest().substring(0, Math.min(12, model.digest().length()))
        + ")";
  }

  /** Checks a vector, and returns it as the index stores it: of unit length under cosine. */
  public float[] prepare(float[] vector) {
    if (vector.length != dimensions) {
      throw GannetException.invalid(
          "vector",
          "has "
              + vector.length
              + " dimensions but the tenant's index has "
              + dimensions
              + "; embed with the index's model.");
    }
    double squares = 0;
    for (float value : vector) {
      squares += (double) value * value;
    }
    double length = Math.sqrt(squares);
    if (Double.isNaN(length) || length > LONGEST_VECTOR) {
      throw GannetException.invalid(
          "vector", "must have a length of at most " + LONGEST_VECTOR + ".");
    }
    if (metric != Metric.COSINE) {
      return vector;
    }
    if (length == 0) {
      throw GannetException.invalid("vector", "is all zeros, which has no cosine similarity.");
    }
    double scale = 1 / length;
    float[] unit = new float[dimensions];
    for (int i = 0; i < dimensions; i++) {
      unit[i] = (float) (vector[i] * scale);
    }
    return unit;
  }
}
