package dev.gannet.inference;

import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.inference.batch.BatchModel;
import dev.gannet.inference.batch.Lane;
import dev.gannet.inference.embed.TextModel;
import dev.gannet.inference.model.Tokens;
import java.io.IOException;
import java.util.Arrays;

/** An embedding model that runs in this process. */
final class LocalTextModel implements TextModel<Tokens> {
  private final LoadedModel model;
  private final Embedder.Identity identity;
  private final int limit;

  LocalTextModel(LoadedModel model) throws IOException {
    this.model = model;
    identity = new Embedder.Identity(model.name(), model.card().digest(), model.width());
    limit = model.card().maxTokens() - model.tokenizer().singleOverhead();
  }

  @Override
  public Embedder.Identity identity() {
    return identity;
  }

  @Override
  public Tokenizer tokenizer() {
    return Tokenizer.of(limit, model.tokenizer()::starts);
  }

  @Override
  public Read<Tokens> read(String text) {
    int[] ids = model.tokenizer().ids(text, limit + 1);
    boolean whole = ids.length <= limit;
    return new Read<>(model.tokenizer().single(whole ? ids : Arrays.copyOf(ids, limit)), whole);
  }

  @Override
  public BatchModel<Tokens> runner(Lane lane) {
    return model;
  }

  @Override
  public float[] vector(float[] row) {
    double squares = 0;
    for (float value : row) {
      squares += (double) value * value;
    }
    float scale = model.card().normalized() && squares > 0 ? (float) (1 / Math.sqrt(squares)) : 1;
    for (int i = 0; i < row.length; i++) {
      row[i] *= scale;
    }
    return row;
  }
}
