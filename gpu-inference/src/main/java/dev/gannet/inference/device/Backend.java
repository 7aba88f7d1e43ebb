package dev.gannet.inference.device;

import dev.gannet.inference.model.Encoder;
import dev.gannet.inference.model.ModelCard;
import java.io.IOException;

/** A library that runs models. */
public interface Backend {
  /** Its name and version. */
  String describe();

  /** How it computes on a target, such as {@code int8}. */
  String precision(Target target);

  /** Throws the reason, and the fix, if it cannot run on the target. */
  void check(Target target) throws IOException;

  Encoder load(ModelCard model, Target target) throws IOException;
}
