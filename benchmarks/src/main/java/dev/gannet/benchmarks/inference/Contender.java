package dev.gannet.benchmarks.inference;

import dev.gannet.benchmarks.http.Load;
import java.io.IOException;

/** Something that embeds and reranks. */
interface Contender {
  String name();

  /**
   * Keeps {@code callers} requests of {@code texts} texts each in flight. The rate counts texts.
   */
  Load time(Work work, int callers, int texts, double seconds) throws IOException;
}
