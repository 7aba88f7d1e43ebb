package dev.gannet.index.snapshot;

import java.util.concurrent.Callable;

/**
 * Lucene declares I/O errors, but what it reads here is a mapped file that was already verified.
 */
final class Mapped {
  private Mapped() {}

  static <T> T read(Callable<T> read) {
    try {
      return read.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
