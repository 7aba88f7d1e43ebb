package dev.gannet.inference.onnx;

import static java.util.Objects.requireNonNull;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.TensorInfo;
import dev.gannet.inference.batch.Batching;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.Tokens;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.stream.IntStream;

/** Runs a model's own ONNX export, as it is, and pools its tokens if the export does not. */
final class ExportEncoder implements Encoder {
  private static final List<String> INPUTS =
      List.of("input_ids", "attention_mask", "token_type_ids", "position_ids");
  private static final double GPU_SPREAD = 1.5;

  private final ModelCard model;
  private final OnnxSession session;
  private final Map<String, TensorInfo> inputs;
  private final String output;
  private final boolean pooled;
  private final Batching batching;

  ExportEncoder(ModelCard model, Target target) throws IOException {
    this.model = model;
    session =
        new OnnxSession(
            target,
            (environment, options) ->
                environment.createSession(model.weights().toString(), options));
    try {
      inputs = session.inputs();
      for (String input : inputs.keySet()) {
        if (!INPUTS.contains(input)) {
          throw new IOException(
              "its export needs the input `"
                  + input
                  + "`, and Gannet gives "
                  + String.join(", ", INPUTS));
        }
      }
      Map<String, TensorInfo> outputs = session.outputs();
      output =
          outputs.containsKey("sentence_embedding")
              ? "sentence_embedding"
              : outputs.keySet().iterator().next();
      if (output.equals("logits") && model.head() != ModelCard.Head.CLASSIFIER) {
        throw new IOException("its export gives `logits`, not vectors");
      }
      pooled = requireNonNull(outputs.get(output)).getShape().length < 3;
      batching =
          target.isGpu() && inputs.containsKey("attention_mask") && !isQuantized()
              ? new Batching(target.batchTokens() / 2, Integer.MAX_VALUE, GPU_SPREAD)
              : Batching.ONE_AT_A_TIME;
    } catch (IOException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * Such an export takes one scale for a whole batch, so a text's result would depend on others.
   */
  private boolean isQuantized() throws IOException {
    try (Scanner bytes = new Scanner(model.weights(), StandardCharsets.ISO_8859_1)) {
      return bytes
          .useDelimiter("[^A-Za-z]+")
          .tokens()
          .anyMatch(word -> word.contains("DynamicQuantize"));
    }
  }

  @Override
  public Batching batching() {
    return batching;
  }

  @Override
  public float[][] encode(List<Tokens> batch) {
    int longest = batch.stream().mapToInt(Tokens::length).max().orElseThrow();
    OnnxSession.Feed feed =
        (name, tensors) -> {
          int[] grid = new int[batch.size() * longest];
          Arrays.setAll(grid, cell -> cell(name, batch.get(cell / longest), cell % longest));
          return requireNonNull(inputs.get(name)).type == OnnxJavaType.INT32
              ? tensors.of(grid, batch.size(), longest)
              : tensors.of(IntStream.of(grid).asLongStream().toArray(), batch.size(), longest);
        };
    float[][] rows = Encoder.rows(session.run(feed, output), batch.size());
    for (int input = 0; !pooled && input < rows.length; input++) {
      rows[input] =
          mean(
              rows[input],
              longest,
              model.head() == ModelCard.Head.MEAN ? batch.get(input).length() : 1);
    }
    return rows;
  }

  private int cell(String name, Tokens input, int at) {
    boolean padding = at >= input.length();
    return switch (name) {
      case "input_ids" -> padding ? model.padding() : input.ids()[at];
      case "attention_mask" -> padding ? 0 : 1;
      case "token_type_ids" -> padding ? 0 : input.type(at);
      default -> at;
    };
  }

  private static float[] mean(float[] states, int tokens, int counted) {
    float[] mean = new float[states.length / tokens];
    for (int token = 0; token < counted; token++) {
      for (int i = 0; i < mean.length; i++) {
        mean[i] += states[token * mean.length + i] / counted;
      }
    }
    return mean;
  }

  @Override
  public void close() {
    session.close();
  }
}
