package dev.gannet.inference;

import dev.gannet.core.model.Reranker;
import dev.gannet.inference.batch.Batcher;
import dev.gannet.inference.batch.Lane;
import dev.gannet.inference.batch.Work;
import dev.gannet.inference.model.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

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
    Question question = new Question(query);
    return batcher.submit(
        tenant,
        Lane.RERANK,
        new Work<>(
            model,
            passages.size(),
            tokens,
            passage ->
                windows(
                    question.ids(), model.tokenizer().ids(passages.get(passage), passageTokens)),
            this::bestWindows));
  }

  private List<Tokens> windows(int[] question, int[] passage) {
    int window = room - question.length;
    List<Tokens> inputs = new ArrayList<>();
    for (int from = 0, to = -1; to < passage.length; from = to - window / OVERLAP_DIVISOR) {
      to = Math.min(passage.length, from + window);
      inputs.add(model.tokenizer().pair(question, Arrays.copyOfRange(passage, from, to)));
    }
    return inputs;
  }

  private float[] bestWindows(List<Work.Result<Tokens>> passages) {
    float[] scores = new float[passages.size()];
    Arrays.fill(scores, Float.NEGATIVE_INFINITY);
    for (int passage = 0; passage < scores.length; passage++) {
      for (float[] logits : passages.get(passage).rows()) {
        scores[passage] =
            Math.max(scores[passage], logits.length == 1 ? logits[0] : logits[1] - logits[0]);
      }
    }
    return scores;
  }

  /** A query, tokenized once by whichever thread needs it first. */
  private final class Question {
    private final String text;
    private int @Nullable [] ids;

    Question(String text) {
      this.text = text;
    }

    synchronized int[] ids() {
      if (ids == null) {
        ids = model.tokenizer().ids(text, room / 2);
      }
      return ids;
    }
  }
}
