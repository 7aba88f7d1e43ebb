package dev.gannet.benchmarks.keyword;

import dev.gannet.benchmarks.data.Corpus;
import java.io.IOException;

/** A keyword index in this process, searched by one thread. */
interface KeywordEngine {
  int K = 10;

  /**
   * The best documents' numbers. Each hit's id and text are fetched only if {@code fetch} is set;
   * without, the numbers are the engine's own.
   */
  int[] search(String query, Corpus.Reader reader, boolean fetch) throws IOException;
}
