package dev.gannet.inference.model;

/**
 * What a back end must do to run a {@link Transformer}. Each call adds a step and returns a handle
 * to its result, a matrix with one row for each token of a {@link PackedBatch} or for each input.
 */
public interface Operations<T> {
  /** Row-major values. A weight matrix has one row for each output. */
  record Matrix(float[] values, int rows, int columns) {}

  /** The parameters of a layer normalisation. */
  record Norm(float[] scale, float[] shift, float epsilon) {}

  /** The table's row for each token. */
  T lookUp(PackedBatch.Index index, Matrix table);

  T add(T first, T second);

  /** The product that dominates the cost, in the back end's fast precision. */
  T multiply(T input, Matrix weights);

  /**
   * Self-attention within each input. A row holds a token's query, key and value, less the bias.
   */
  T attend(T projections, float[] bias, int heads);

  T gelu(T input, float[] bias);

  /** Normalises the sum of the first three. */
  T normalize(T input, float[] bias, T skipped, Norm norm);

  T firstTokens(T input);

  /** Converts to 32-bit floats, which the remaining operations take. */
  T widen(T input);

  T meanOfTokens(T input);

  T linear(T input, Matrix weights, float[] bias);

  T tanh(T input);
}
