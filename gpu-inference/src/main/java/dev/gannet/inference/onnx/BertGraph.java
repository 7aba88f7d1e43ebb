package dev.gannet.inference.onnx;

import dev.gannet.inference.model.BertModel;
import dev.gannet.inference.model.Safetensors;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a BERT encoder as a fused graph whose matrix products run in 8-bit integers.
 *
 * <p>Each token's activations get their own scale. ONNX Runtime's dynamic quantization takes one
 * for the whole batch, which would make a text's vector depend on its neighbours. The graph takes
 * no attention mask, so texts that share a run must be of one length.
 */
final class BertGraph {
  static final String INPUT = "token_ids";

  /** AVX2 adds pairs of 8-bit products in 16 bits, and weights beyond this would saturate them. */
  private static final int WEIGHT_RANGE = 63;

  private static final int ACTIVATION_RANGE = 127;

  private final OnnxGraph graph = new OnnxGraph();
  private final BertModel model;
  private final Safetensors weights;
  private final String prefix;
  private final String activationStep = graph.scalar(1f / ACTIVATION_RANGE);
  private final String activationZero = graph.unsignedByte(128);
  private final String smallestScale = graph.scalar(1e-12f);

  private BertGraph(BertModel model, Safetensors weights) {
    this.model = model;
    this.weights = weights;
    this.prefix = weights.has("embeddings.word_embeddings.weight") ? "" : "bert.";
  }

  static byte[] write(BertModel model) throws IOException {
    try (Safetensors weights = new Safetensors(model.weights())) {
      return new BertGraph(model, weights).encoder();
    }
  }

  private byte[] encoder() throws IOException {
    String states = embeddings();
    for (int layer = 0; layer < model.layers(); layer++) {
      states = layer("encoder.layer." + layer + ".", states);
    }
    return graph.finish(
        switch (model.pooling()) {
          case MEAN ->
              graph.node("ReduceMean", states).integers("axes", 1).integer("keepdims", 0).output();
          case FIRST_TOKEN ->
              graph.node("Gather", states, graph.index(0)).integer("axis", 1).output();
        });
  }

  private String embeddings() throws IOException {
    String ids = graph.tokenInput(INPUT);
    String firstSegment = graph.node("Sub", ids, ids).output();
    return graph
        .fused(
            "EmbedLayerNormalization",
            ids,
            firstSegment,
            table("word", model.vocabulary()),
            table("position", model.positions()),
            table("token_type", model.tokenTypes()),
            vector("embeddings.LayerNorm.weight", model.hidden()),
            vector("embeddings.LayerNorm.bias", model.hidden()))
        .decimal("epsilon", model.epsilon())
        .outputs(2)[0];
  }

  private String layer(String name, String input) throws IOException {
    int hidden = model.hidden();
    String self = name + "attention.self.";
    String projected = product(input, stacked(self, "weight", hidden, hidden), hidden);
    String[] qkv = graph.node("Split", projected).integer("axis", -1).outputs(3);
    String attention =
        graph
            .fused(
                "MultiHeadAttention",
                qkv[0],
                qkv[1],
                qkv[2],
                graph.floats(stacked(self, "bias", hidden), 3L * hidden))
            .integer("num_heads", model.heads())
            .output();
    String attended = residual(name + "attention.output.", attention, hidden, input);
    String widened =
        product(
            attended,
            weights.floats(
                prefix + name + "intermediate.dense.weight", model.intermediate(), hidden),
            hidden);
    String activated =
        graph
            .fused(
                "BiasGelu", widened, vector(name + "intermediate.dense.bias", model.intermediate()))
            .output();
    return residual(name + "output.", activated, model.intermediate(), attended);
  }

  /** A dense layer, added to {@code skipped} and normalised. */
  private String residual(String name, String input, int width, String skipped) throws IOException {
    int hidden = model.hidden();
    return graph
        .fused(
            "SkipLayerNormalization",
            product(input, weights.floats(prefix + name + "dense.weight", hidden, width), width),
            skipped,
            vector(name + "LayerNorm.weight", hidden),
            vector(name + "LayerNorm.bias", hidden),
            vector(name + "dense.bias", hidden))
        .decimal("epsilon", model.epsilon())
        .output();
  }

  /** Multiplies by a weight matrix that has one row of {@code width} values for each output. */
  private String product(String input, float[] matrix, int width) {
    int outputs = matrix.length / width;
    byte[] transposed = new byte[matrix.length];
    float[] steps = new float[outputs];
    for (int row = 0; row < outputs; row++) {
      steps[row] = quantizeRow(matrix, row, width, transposed);
    }
    String largest =
        graph.node("ReduceMax", graph.node("Abs", input).output()).integers("axes", -1).output();
    String scale = graph.node("Max", largest, smallestScale).output();
    String quantized =
        graph
            .node(
                "QuantizeLinear",
                graph.node("Div", input, scale).output(),
                activationStep,
                activationZero)
            .output();
    String product =
        graph
            .fused(
                "MatMulIntegerToFloat",
                quantized,
                graph.signedBytes(transposed, width, outputs),
                activationStep,
                graph.floats(steps, outputs),
                activationZero)
            .output();
    return graph.node("Mul", product, scale).output();
  }

  private static float quantizeRow(float[] matrix, int row, int width, byte[] transposed) {
    int outputs = matrix.length / width;
    float largest = Float.MIN_NORMAL;
    for (int column = 0; column < width; column++) {
      largest = Math.max(largest, Math.abs(matrix[row * width + column]));
    }
    float step = largest / WEIGHT_RANGE;
    for (int column = 0; column < width; column++) {
      transposed[column * outputs + row] = (byte) Math.round(matrix[row * width + column] / step);
    }
    return step;
  }

  /** The query's, key's and value's tensors end to end, so that one product serves all three. */
  private float[] stacked(String name, String kind, int... shape) throws IOException {
    FloatBuffer all = FloatBuffer.allocate(3 * IntStream.of(shape).reduce(1, Math::multiplyExact));
    for (String part : List.of("query.", "key.", "value.")) {
      all.put(weights.floats(prefix + name + part + kind, shape));
    }
    return all.array();
  }

  private String table(String name, int rows) throws IOException {
    return graph.floats(
        weights.floats(prefix + "embeddings." + name + "_embeddings.weight", rows, model.hidden()),
        rows,
        model.hidden());
  }

  private String vector(String name, int length) throws IOException {
    return graph.floats(weights.floats(prefix + name, length), length);
  }
}
