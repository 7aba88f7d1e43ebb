package dev.gannet.inference.onnx;

import dev.gannet.inference.model.Operations;
import java.util.Arrays;

/**
 * Writes matrix products that run in 8-bit integers.
 *
 * <p>Each token's activations get their own scale. ONNX Runtime's dynamic quantization takes one
 * for the whole batch, which would make a text's vector depend on its neighbours.
 */
final class Int8Products {
  /** AVX2 adds pairs of 8-bit products in 16 bits, and weights beyond this would saturate them. */
  private static final int WEIGHT_RANGE = 63;

  private static final int ACTIVATION_RANGE = 127;

  private final OnnxGraph graph;
  private final String activationStep;
  private final String activationZero;
  private final String smallestScale;

  Int8Products(OnnxGraph graph) {
    this.graph = graph;
    activationStep = graph.scalar(1f / ACTIVATION_RANGE);
    activationZero = graph.unsignedByte(128);
    smallestScale = graph.scalar(1e-12f);
  }

  String multiply(String input, Operations.Matrix weights) {
    int outputs = weights.rows();
    float[] values = OnnxOperations.transposed(weights);
    float[] steps = new float[outputs];
    Arrays.fill(steps, Float.MIN_NORMAL);
    for (int i = 0; i < values.length; i++) {
      steps[i % outputs] = Math.max(steps[i % outputs], Math.abs(values[i]) / WEIGHT_RANGE);
    }
    byte[] codes = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      codes[i] = (byte) Math.round(values[i] / steps[i % outputs]);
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
                graph.signedBytes(codes, weights.columns(), outputs),
                activationStep,
                graph.floats(steps, outputs),
                activationZero)
            .output();
    return graph.node("Mul", product, scale).output();
  }
}
