package dev.gannet.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.io.Disk;
import dev.gannet.runtime.Setting;
import dev.gannet.runtime.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * A run's scratch folder and everything that it started. All of it goes when the run ends, even by
 * Ctrl-C.
 */
public final class Workspace implements AutoCloseable {
  private final Path folder;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  public Workspace() throws IOException {
    folder = Files.createTempDirectory("gannet-benchmark");
    opened.push(() -> Disk.deleteTree(folder));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** The checkout that {@code benchmarks/run} belongs to. */
  public static Path checkout() {
    return Path.of(System.getProperty("gannet.root", ""));
  }

  /** Where prepared data and peers are kept between runs. */
  public static Path cache() throws IOException {
    return Files.createDirectories(settings(Path.of("")).cacheFolder().resolve("benchmarks"));
  }

  /** This process's variables, less those that would point Gannet at a real installation. */
  public static Map<String, String> environment(Map<Setting, String> overrides) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables
        .keySet()
        .removeIf(
            name -> name.startsWith("GANNET_") && !name.equals(Setting.EDGE_MEMORY_MB.variable()));
    variables.put(Setting.EMBEDDING_MODEL.variable(), "none");
    overrides.forEach((setting, value) -> variables.put(setting.variable(), value));
    return variables;
  }

  public static Settings settings(Path dataFolder) {
    return settings(dataFolder, Map.of());
  }

  public static Settings settings(Path dataFolder, Map<Setting, String> overrides) {
    return new Settings(dataFolder, null, environment(overrides));
  }

  /** Runs a command to its end, and returns what it printed. */
  public static String run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(
          command[0] + " failed: " + output.substring(output.lastIndexOf('\n') + 1));
    }
    return output;
  }

  public Path folder() {
    return folder;
  }

  public synchronized <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  public Process start(ProcessBuilder command) throws IOException {
    Process process = command.start();
    own(
        () -> {
          process.destroy();
          process.waitFor();
        });
    return process;
  }

  @Override
  public synchronized void close() {
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        LoggerFactory.getLogger(Workspace.class).warn("Could not clean up", e);
      }
    }
  }
}
