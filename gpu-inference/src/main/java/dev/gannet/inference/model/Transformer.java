package dev.gannet.inference.model;

import dev.gannet.inference.model.Operations.Matrix;
import dev.gannet.inference.model.Operations.Norm;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The one description of BERT and XLM-RoBERTa, from which each back end builds its encoder. */
public final class Transformer<T> {
  private final Operations<T> steps;
  private final Safetensors weights;
  private final ModelCard model;
  private final JsonNode config;
  private final int hidden;
  private final String root;

  private Transformer(ModelCard model, Safetensors weights, Operations<T> steps) {
    this.steps = steps;
    this.weights = weights;
    this.model = model;
    config = model.config();
    hidden = size("hidden_size");
    root =
        Stream.of("bert.", "roberta.")
            .filter(prefix -> weights.has(prefix + "embeddings.word_embeddings.weight"))
            .findFirst()
            .orElse("");
  }

  /** Why this description does not fit a model's configuration, if it does not. */
  static Optional<String> objection(JsonNode config) {
    return ModelCard.objection(
            "model_type", config.path("model_type").asString(""), "bert", "xlm-roberta")
        .or(
            () ->
                ModelCard.objection(
                    "hidden_act", config.path("hidden_act").asString("gelu"), "gelu"))
        .or(
            () ->
                ModelCard.objection(
                    "position_embedding_type",
                    config.path("position_embedding_type").asString("absolute"),
                    "absolute"));
  }

  /** Returns the last step, whose result has one row for each input. */
  public static <T> T describe(ModelCard model, Operations<T> steps) throws IOException {
    try (Safetensors weights = new Safetensors(model.weights())) {
      return new Transformer<>(model, weights, steps).output();
    }
  }

  private T output() throws IOException {
    T states = embeddings();
    int layers = size("num_hidden_layers");
    for (int layer = 0; layer < layers; layer++) {
      boolean firstOnly = layer == layers - 1 && model.head() != ModelCard.Head.MEAN;
      states = layer(root + "encoder.layer." + layer + ".", states, firstOnly);
    }
    states = steps.widen(states);
    return switch (model.head()) {
      case MEAN -> steps.meanOfTokens(states);
      case FIRST_TOKEN -> states;
      case CLASSIFIER -> classifier(states);
    };
  }

  private T embeddings() throws IOException {
    String name = root + "embeddings.";
    Matrix positions =
        matrix(name + "position_embeddings", size("max_position_embeddings"), hidden);
    int unused = ModelCard.firstPosition(config);
    Matrix types =
        matrix(name + "token_type_embeddings", config.path("type_vocab_size").asInt(2), hidden);
    T places =
        steps.lookUp(
            PackedBatch.Index.POSITIONS,
            new Matrix(
                Arrays.copyOfRange(positions.values(), unused * hidden, positions.values().length),
                positions.rows() - unused,
                hidden));
    T words =
        steps.lookUp(
            PackedBatch.Index.IDS, matrix(name + "word_embeddings", size("vocab_size"), hidden));
    Norm norm = norm(name);
    return types.rows() == 1
        ? steps.normalize(words, types.values(), places, norm)
        : steps.normalize(
            words,
            new float[hidden],
            steps.add(places, steps.lookUp(PackedBatch.Index.TYPES, types)),
            norm);
  }

  /**
   * With {@code firstOnly}, the other tokens are dropped as soon as the first has attended to them.
   */
  private T layer(String name, T input, boolean firstOnly) throws IOException {
    String self = name + "attention.self.";
    T projections =
        steps.multiply(
            input, new Matrix(stacked(self, "weight", hidden, hidden), 3 * hidden, hidden));
    T attention =
        steps.attend(projections, stacked(self, "bias", hidden), size("num_attention_heads"));
    T attended =
        firstOnly
            ? residual(
                name + "attention.output.",
                steps.firstTokens(attention),
                hidden,
                steps.firstTokens(input))
            : residual(name + "attention.output.", attention, hidden, input);
    int wide = size("intermediate_size");
    String dense = name + "intermediate.dense";
    T activated =
        steps.gelu(steps.multiply(attended, matrix(dense, wide, hidden)), bias(dense, wide));
    return residual(name + "output.", activated, wide, attended);
  }

  private T residual(String name, T input, int width, T skipped) throws IOException {
    return steps.normalize(
        steps.multiply(input, matrix(name + "dense", hidden, width)),
        bias(name + "dense", hidden),
        skipped,
        norm(name));
  }

  private T classifier(T firstTokens) throws IOException {
    boolean roberta = weights.has("classifier.out_proj.weight");
    String inner = roberta ? "classifier.dense" : root + "pooler.dense";
    String outer = roberta ? "classifier.out_proj" : "classifier";
    int labels = ModelCard.labels(config);
    T pooled =
        steps.tanh(steps.linear(firstTokens, matrix(inner, hidden, hidden), bias(inner, hidden)));
    return steps.linear(pooled, matrix(outer, labels, hidden), bias(outer, labels));
  }

  /** The query's, key's and value's tensors end to end, so that one product serves all three. */
  private float[] stacked(String name, String kind, int... shape) throws IOException {
    FloatBuffer all = FloatBuffer.allocate(3 * IntStream.of(shape).reduce(1, Math::multiplyExact));
    for (String part : List.of("query.", "key.", "value.")) {
      all.put(weights.floats(name + part + kind, shape));
    }
    return all.array();
  }

  /** Early checkpoints call the parameters gamma and beta. */
  private Norm norm(String owner) throws IOException {
    String name = owner + "LayerNorm.";
    boolean greek = weights.has(name + "gamma");
    return new Norm(
        weights.floats(name + (greek ? "gamma" : "weight"), hidden),
        weights.floats(name + (greek ? "beta" : "bias"), hidden),
        (float) config.path("layer_norm_eps").asDouble(1e-12));
  }

  private Matrix matrix(String name, int rows, int columns) throws IOException {
    return new Matrix(weights.floats(name + ".weight", rows, columns), rows, columns);
  }

  private float[] bias(String name, int length) throws IOException {
    return weights.floats(name + ".bias", length);
  }

  private int size(String name) {
    return config.path(name).asInt(0);
  }
}
