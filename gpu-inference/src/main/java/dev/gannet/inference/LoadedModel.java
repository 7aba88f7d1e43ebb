package dev.gannet.inference;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.batch.BatchModel;
import dev.gannet.inference.batch.Batching;
import dev.gannet.inference.batch.RetryInHalves;
import dev.gannet.inference.device.Placement;
import dev.gannet.inference.device.Target;
import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.ModelTokenizer;
import dev.gannet.inference.model.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A model's tokenizer, and its copy on each device. */
final class LoadedModel implements BatchModel<Tokens>, AutoCloseable {
  private final String name;
  private final ModelCard card;
  private final ModelTokenizer tokenizer;
  private final List<Encoder> copies = new ArrayList<>();
  private final int width;

  LoadedModel(String name, ModelCard card, Placement placement) throws IOException {
    this.name = name;
    this.card = card;
    tokenizer = new ModelTokenizer(card.tokenizer(), card.lowerCase());
    try {
      // Running each copy finds a broken model now, and leaves no first request to load kernels.
      List<Tokens> probe = List.of(tokenizer.single(tokenizer.ids("gannet", 1)));
      int found = 0;
      for (Target target : placement.targets()) {
        copies.add(placement.backend().load(card, target));
        found = run(copies.size() - 1, probe)[0].length;
      }
      width = found;
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  String name() {
    return name;
  }

  ModelCard card() {
    return card;
  }

  ModelTokenizer tokenizer() {
    return tokenizer;
  }

  /** How many numbers it gives for an input. */
  int width() {
    return width;
  }

  @Override
  public Batching batching() {
    return copies.getFirst().batching();
  }

  @Override
  public int length(Tokens input) {
    return input.length();
  }

  @Override
  public float[][] run(int worker, List<Tokens> batch) {
    float[][] rows = copies.get(worker % copies.size()).encode(batch);
    for (float[] row : rows) {
      for (float value : row) {
        if (!Float.isFinite(value)) {
          throw new RetryInHalves(
              new GannetException(
                  ErrorCode.MODEL_UNAVAILABLE,
                  "The model `" + name + "` overflowed. Set GANNET_INFERENCE_PRECISION to full."));
        }
      }
    }
    return rows;
  }

  @Override
  public void close() {
    copies.forEach(Encoder::close);
  }
}
