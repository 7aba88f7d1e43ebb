package dev.gannet.cli;

import dev.gannet.runtime.Gannet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * Closes the process's engine on Ctrl-C or SIGTERM, even if the signal comes while it is starting.
 */
final class Shutdown {
  private static final List<Gannet> ENGINES = new ArrayList<>();
  private static volatile boolean begun;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Shutdown::run, "gannet-shutdown"));
  }

  private Shutdown() {}

  /** Whether failures from now on are only the engine being closed under a command. */
  static boolean hasBegun() {
    return begun;
  }

  static synchronized Optional<Gannet> guarding(Supplier<Optional<Gannet>> open) {
    if (begun) {
      throw new CancellationException();
    }
    Optional<Gannet> engine = open.get();
    engine.ifPresent(ENGINES::add);
    return engine;
  }

  private static void run() {
    begun = true;
    synchronized (Shutdown.class) {
      ENGINES.forEach(Gannet::close);
    }
  }
}
