package dev.gannet.inference;

import dev.gannet.core.model.Reranker;
import dev.gannet.inference.batch.Batcher;
import dev.gannet.inference.batch.Lane;
import dev.gannet.inference.batch.Work;
import dev.gannet.inference.model.ModelTokenizer;
import dev.gannet.inference.model.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Scores with a cross-encoder that runs in this process. The query gets at most half of the model's
 * tokens, and a passage that does not fit the rest is read in overlapping windows.
 */
final class LocalReranker implements Reranker {
  private static final int OVERLAP_DIVISOR = 8;

  private final LoadedModel model;
  private final Batcher batcher;
  private final int room;

  LocalReranker(LoadedModel model, Batcher batcher) {
    this.model = model;
    this.batcher = batcher;
    room = model.card().maxTokens() - model.tokenizer().pairOverhead();
  }

  @Override
  public String name() {
    return model.name();
  }

  @Override
  public CompletableFuture<float[]> score(
      String tenant, String query, List<String> passages, int passageTokens) {
    int ofQuery = Batcher.estimate(query, room / 2);
    long tokens = ofQuery;
    for (String passage : passages) {
      tokens += ofQuery + Batcher.estimate(passage, passageTokens);
    }
    return batcher.submit(
        tenant, Lane.RERANK, tokens, () -> tokenize(query, passages, passageTokens));
  }

  private Work<Tokens, float[]> tokenize(String query, List<String> passages, int passageTokens) {
    ModelTokenizer tokenizer = model.tokenizer();
    int[] question = tokenizer.ids(query, room / 2);
    int window = room - question.length;
    List<Tokens> inputs = new ArrayList<>();
    int[] ends = new int[passages.size()];
    for (int passage = 0; passage < ends.length; passage++) {
      int[] ids = tokenizer.ids(passages.get(passage), passageTokens);
      for (int from = 0, to = -1; to < ids.length; from = to - window / OVERLAP_DIVISOR) {
        to = Math.min(ids.length, from + window);
        inputs.add(tokenizer.pair(question, Arrays.copyOfRange(ids, from, to)));
      }
      ends[passage] = inputs.size();
    }
    return new Work<>(model, inputs, rows -> bestWindows(rows, ends));
  }

  private float[] bestWindows(float[][] rows, int[] ends) {
    float[] scores = new float[ends.length];
    Arrays.fill(scores, Float.NEGATIVE_INFINITY);
    for (int passage = 0, row = 0; passage < ends.length; passage++) {
      for (; row < ends[passage]; row++) {
        float[] logits = rows[row];
        model.norm(logits);
        scores[passage] =
            Math.max(scores[passage], logits.length == 1 ? logits[0] : logits[1] - logits[0]);
      }
    }
    return scores;
  }
}
