package dev.gannet.inference.batch;

import java.util.List;
import java.util.function.Function;

/**
 * A request once it is tokenized.
 *
 * @param finish makes the request's result from one row for each input
 */
public record Work<I, R>(BatchModel<I> model, List<I> inputs, Function<float[][], R> finish) {}
