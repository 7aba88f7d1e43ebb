package dev.gannet.cli;

/** Chooses the process's logger. */
final class Logging {
  private Logging() {}

  /** Must come before the first logger is made. */
  static void install() {
    System.setProperty("slf4j.provider", "dev.gannet.runtime.LogLines");
    // Or SLF4J would announce the choice.
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }
}
