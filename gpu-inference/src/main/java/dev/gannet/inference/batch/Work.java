package dev.gannet.inference.batch;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A request of one or more texts.
 *
 * @param tokens about how many the model will read
 * @param tokenize makes at least one input of a numbered text. Several threads may call it at once.
 */
public record Work<I, R>(
    BatchModel<I> model,
    int texts,
    long tokens,
    IntFunction<List<I>> tokenize,
    Function<List<Result<I>>, R> finish) {
  /** A text's inputs, and the model's row for each. */
  public record Result<I>(List<I> inputs, float[][] rows) {}
}
