package dev.gannet.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A server on loopback that can be killed, and started again on the same ports and files. */
public final class ServerProcess implements AutoCloseable {
  private static final Duration LONGEST_START = Duration.ofMinutes(4);

  private final ProcessBuilder command;
  private final Path log;
  private final BooleanSupplier isReady;
  private @Nullable Process process;

  /** Its output goes to {@code server.log} in {@code folder}, which is its working folder. */
  public ServerProcess(ProcessBuilder command, Path folder, BooleanSupplier isReady) {
    this.log = folder.resolve("server.log");
    this.command =
        command
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    this.isReady = isReady;
  }

  /** Below the range that the system lends to clients, so that it is still free after a restart. */
  public static int freePort() {
    while (true) {
      int port = ThreadLocalRandom.current().nextInt(15_000, 32_000);
      try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return port;
      } catch (IOException _) {
        // It is taken.
      }
    }
  }

  /** Returns once it is ready. */
  public synchronized void start() {
    try {
      Process started = command.start();
      process = started;
      long deadline = System.nanoTime() + LONGEST_START.toNanos();
      while (!isReady.getAsBoolean()) {
        if (started.waitFor(100, TimeUnit.MILLISECONDS) || System.nanoTime() > deadline) {
          kill();
          throw new IOException(command.command() + " did not start:\n" + Files.readString(log));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      kill();
      throw new IllegalStateException(e);
    }
  }

  /** Ends it as {@code kill -9} does. */
  public synchronized void kill() {
    if (process != null) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }

  @Override
  public void close() {
    kill();
  }
}
