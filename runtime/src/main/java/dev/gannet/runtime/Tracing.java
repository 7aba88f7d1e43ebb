package dev.gannet.runtime;

/** Sends traces where the settings say. */
final class Tracing implements AutoCloseable {
  Tracing(Settings settings) {}

  @Override
  public void close() {}
}
