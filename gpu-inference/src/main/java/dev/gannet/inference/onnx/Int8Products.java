package dev.gannet.inference.onnx;

import dev.gannet.inference.model.Operations.Matrix;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;

/**
 * Writes matrix products that run in 8-bit integers.
 *
 * <p>Each token's activations get their own scale. ONNX Runtime's dynamic quantization takes one
 * for the whole batch, which would make a text's vector depend on its neighbours.
 */
final class Int8Products {
  /** AVX2 adds pairs of 8-bit products in 16 bits, and weights beyond this would saturate them. */
  private static final int WEIGHT_RANGE = 63;

  private static final int MIDDLE_CODE = 128;

  /** GELU never goes below this, so most codes can go to positive values. */
  private static final float LOWEST_GELU = -0.17f;

  private static final int GELU_ZERO_CODE = 32;

  /** How much of a loud channel's excess moves into the weights, as an exponent. */
  private static final double SMOOTHING = 0.75;

  private static final double MOST_EXCESS = 16;

  private final OnnxGraph graph;
  private final Map<String, String> zeroCodes = new HashMap<>();

  Int8Products(OnnxGraph graph) {
    this.graph = graph;
  }

  /** {@code rows} is any vector with an element for each row of the input. */
  String multiply(String input, Matrix weights, String rows) {
    if (weights.rows() <= weights.columns()) {
      return signed(input, weights, rows);
    }
    float[] loudness = loudness(weights);
    float[] values = weights.values().clone();
    for (int i = 0; i < values.length; i++) {
      values[i] *= loudness[i % loudness.length];
    }
    String smooth = graph.node("Div", input, graph.floats(loudness, loudness.length)).output();
    return signed(smooth, new Matrix(values, weights.rows(), weights.columns()), rows);
  }

  String multiplyGelu(String input, Matrix weights, String rows) {
    int range = 255 - GELU_ZERO_CODE;
    String largest =
        graph
            .node("Max", rowMaxima(input), graph.scalar(-LOWEST_GELU * range / GELU_ZERO_CODE))
            .output();
    return product(input, largest, range, GELU_ZERO_CODE, weights, rows);
  }

  private String signed(String input, Matrix weights, String rows) {
    return product(
        input,
        rowMaxima(graph.node("Abs", input).output()),
        255 - MIDDLE_CODE,
        MIDDLE_CODE,
        weights,
        rows);
  }

  private String rowMaxima(String input) {
    return graph.node("ReduceMax", input, graph.longs(1)).output();
  }

  private String product(
      String input, String largest, int range, int zero, Matrix weights, String rows) {
    int outputs = weights.rows();
    float[] values = OnnxOperations.transposed(weights);
    float[] weightSteps = new float[outputs];
    Arrays.fill(weightSteps, Float.MIN_NORMAL);
    for (int i = 0; i < values.length; i++) {
      weightSteps[i % outputs] =
          Math.max(weightSteps[i % outputs], Math.abs(values[i]) / WEIGHT_RANGE);
    }
    byte[] codes = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      codes[i] = (byte) Math.round(values[i] / weightSteps[i % outputs]);
    }
    String steps = graph.node("Mul", largest, graph.scalar(1f / range)).output();
    String quantized =
        graph
            .node("QuantizeLinear", input, steps, zeroCodes(zero, rows))
            .integer("axis", 1)
            .integer("block_size", weights.columns())
            .output();
    return graph
        .fused(
            "MatMulIntegerToFloat",
            quantized,
            graph.signedBytes(codes, weights.columns(), outputs),
            steps,
            graph.floats(weightSteps, outputs),
            graph.unsignedByte(zero))
        .output();
  }

  private String zeroCodes(int zero, String rows) {
    return zeroCodes.computeIfAbsent(
        zero + rows,
        _ -> {
          String column =
              graph
                  .node("Concat", graph.node("Shape", rows).output(), graph.longs(1))
                  .integer("axis", 0)
                  .output();
          return graph.node("Expand", graph.unsignedByte(zero), column).output();
        });
  }

  /**
   * What to divide each input channel by, and multiply its weights by (SmoothQuant, arXiv
   * 2211.10438). A few channels leave a normalisation so loud that they would take most of a
   * token's codes. Training gives them small weights in some square block of the matrix, so no
   * sample text is needed to find them.
   */
  private static float[] loudness(Matrix weights) {
    int width = weights.columns();
    float[] loudness = new float[width];
    Arrays.fill(loudness, 1);
    for (int block = 0; block < weights.rows() / width; block++) {
      double[] squares = new double[width];
      for (int i = block * width * width; i < (block + 1) * width * width; i++) {
        squares[i % width] += (double) weights.values()[i] * weights.values()[i];
      }
      double usual = DoubleStream.of(squares).sorted().toArray()[width / 2];
      for (int channel = 0; channel < width && usual > 0; channel++) {
        double excess = Math.min(MOST_EXCESS, Math.sqrt(usual / squares[channel]));
        loudness[channel] = Math.max(loudness[channel], (float) StrictMath.pow(excess, SMOOTHING));
      }
    }
    return loudness;
  }
}
