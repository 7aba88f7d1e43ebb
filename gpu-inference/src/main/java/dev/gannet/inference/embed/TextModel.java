package dev.gannet.inference.embed;

import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.inference.batch.BatchModel;
import dev.gannet.inference.batch.Lane;

/** An embedding model, here or remote, whose inputs are of type {@code I}. */
public interface TextModel<I> {
  /** The start of a text, and whether that is all of it. */
  record Read<I>(I input, boolean whole) {}

  /** With the digest of the model alone. */
  Embedder.Identity identity();

  /** Its limit leaves no room for a prefix. */
  Tokenizer tokenizer();

  /** As much of the text as fits the model. */
  Read<I> read(String text);

  BatchModel<I> runner(Lane lane);

  /** The vector that a row of its output stands for. */
  float[] vector(float[] row);
}
