package dev.gannet.inference.onnx;

import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.Operations;
import dev.gannet.inference.model.PackedBatch;
import dev.gannet.inference.model.PackedBatch.Index;
import dev.gannet.inference.model.Transformer;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link Transformer} as a graph of ONNX Runtime's fused operators.
 *
 * <p>On a GPU, attention works on packed inputs of any lengths. The CPU has no such operator, and
 * padding would change the order of its sums, so inputs that share a run there are of one length.
 */
final class OnnxOperations implements Operations<String> {
  /** The input that holds {@link PackedBatch#shares}. The others are named after their index. */
  static final String SHARES = "SHARES";

  private final OnnxGraph graph = new OnnxGraph();
  private final Map<Index, String> inputs = new EnumMap<>(Index.class);
  private final boolean gpu;
  private final boolean half;
  private final @Nullable Int8Products int8;
  private @Nullable String gridShape;
  private @Nullable String lastGelu;

  /** The index that has an element for each row of the current step. */
  private Index rowsFollow = Index.IDS;

  private OnnxOperations(Target target) {
    gpu = target.isGpu();
    half = gpu && target.fast();
    int8 = !gpu && target.fast() ? new Int8Products(graph) : null;
  }

  static byte[] write(ModelCard model, Target target) throws IOException {
    OnnxOperations operations = new OnnxOperations(target);
    return operations.graph.finish(Transformer.describe(model, operations));
  }

  @Override
  public String lookUp(Index index, Matrix table) {
    return rows(constant(table.values(), table.rows(), table.columns()), index);
  }

  @Override
  public String add(String first, String second) {
    return graph.node("Add", first, second).output();
  }

  @Override
  public String multiply(String input, Matrix weights) {
    if (int8 == null) {
      return graph
          .node("MatMul", input, constant(transposed(weights), weights.columns(), weights.rows()))
          .output();
    }
    return input.equals(lastGelu)
        ? int8.multiplyGelu(input, weights, input(rowsFollow))
        : int8.multiply(input, weights, input(rowsFollow));
  }

  @Override
  public String attend(String projections, float[] bias, int heads) {
    String laidOut = gpu ? projections : graph.node("Reshape", projections, gridShape()).output();
    String[] parts =
        graph.node("Split", laidOut).integer("axis", -1).integer("num_outputs", 3).outputs(3);
    if (gpu) {
      return graph
          .fused(
              "PackedMultiHeadAttention",
              parts[0],
              parts[1],
              parts[2],
              vector(bias),
              input(Index.CELLS_THEN_PADDING),
              input(Index.BOUNDS))
          .integer("num_heads", heads)
          .output();
    }
    String grid =
        graph
            .fused("MultiHeadAttention", parts[0], parts[1], parts[2], vector(bias))
            .integer("num_heads", heads)
            .output();
    return graph.node("Reshape", grid, graph.longs(-1, bias.length / 3)).output();
  }

  @Override
  public String gelu(String input, float[] bias) {
    // On the CPU, only the plain operator has a quick kernel.
    lastGelu =
        (gpu
                ? graph.fused("BiasGelu", input, vector(bias))
                : graph.node("Gelu", add(input, vector(bias))))
            .output();
    return lastGelu;
  }

  @Override
  public String normalize(String input, float[] bias, String skipped, Norm norm) {
    return graph
        .fused(
            "SkipLayerNormalization",
            input,
            skipped,
            vector(norm.scale()),
            vector(norm.shift()),
            vector(bias))
        .decimal("epsilon", norm.epsilon())
        .output();
  }

  @Override
  public String firstTokens(String input) {
    rowsFollow = Index.FIRSTS;
    return rows(input, Index.FIRSTS);
  }

  @Override
  public String widen(String input) {
    return half ? graph.node("Cast", input).integer("to", OnnxGraph.FLOAT).output() : input;
  }

  @Override
  public String meanOfTokens(String input) {
    return graph
        .node("MatMul", graph.input(SHARES, OnnxGraph.FLOAT, 3), rows(input, Index.GRID))
        .output();
  }

  @Override
  public String linear(String input, Matrix weights, float[] bias) {
    String product =
        graph
            .node(
                "MatMul",
                input,
                graph.floats(transposed(weights), weights.columns(), weights.rows()))
            .output();
    return add(product, graph.floats(bias, bias.length));
  }

  @Override
  public String tanh(String input) {
    return graph.node("Tanh", input).output();
  }

  private String rows(String matrix, Index index) {
    return graph.node("Gather", matrix, input(index)).output();
  }

  private String input(Index index) {
    return inputs.computeIfAbsent(
        index, _ -> graph.input(index.name(), OnnxGraph.INT32, index.isGrid() ? 2 : 1));
  }

  private String gridShape() {
    if (gridShape == null) {
      gridShape =
          graph
              .node("Concat", graph.node("Shape", input(Index.GRID)).output(), graph.longs(-1))
              .integer("axis", 0)
              .output();
    }
    return gridShape;
  }

  private String vector(float[] values) {
    return constant(values, values.length);
  }

  private String constant(float[] values, long... shape) {
    return half ? graph.halves(values, shape) : graph.floats(values, shape);
  }

  static float[] transposed(Matrix matrix) {
    float[] values = new float[matrix.values().length];
    for (int row = 0; row < matrix.rows(); row++) {
      for (int column = 0; column < matrix.columns(); column++) {
        values[column * matrix.rows() + row] = matrix.values()[row * matrix.columns() + column];
      }
    }
    return values;
  }
}
