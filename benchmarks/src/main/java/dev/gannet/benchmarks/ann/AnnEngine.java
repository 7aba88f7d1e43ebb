package dev.gannet.benchmarks.ann;

import java.io.Closeable;
import java.io.IOException;

/** A vector index that has been built, and is searched by one thread. */
interface AnnEngine extends Closeable {
  String name();

  /** The positions in the base file of the nearest vectors found. */
  int[] search(float[] query, int k, int ef) throws IOException;
}
