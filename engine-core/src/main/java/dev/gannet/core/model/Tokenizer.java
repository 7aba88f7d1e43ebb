package dev.gannet.core.model;

import java.util.function.Function;

/** Port: measures text as a model does. Safe for concurrent use. */
public interface Tokenizer {

  /** The most tokens of text that the model reads, not counting its special tokens. */
  int tokenLimit();

  /** The index in {@code text} at which each token starts, in rising order. */
  int[] tokenStarts(String text);

  static Tokenizer of(int limit, Function<String, int[]> starts) {
    return new Tokenizer() {
      @Override
      public int tokenLimit() {
        return limit;
      }

      @Override
      public int[] tokenStarts(String text) {
        return starts.apply(text);
      }
    };
  }
}
