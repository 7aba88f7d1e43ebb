package dev.gannet.benchmarks.ann;

import static java.util.Objects.requireNonNull;

import dev.gannet.benchmarks.data.Fvecs;
import dev.gannet.benchmarks.data.PythonProcess;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A native engine in a Python process, which times itself. {@code ann_peer.py} has the protocol.
 */
final class PythonPeer implements AnnEngine {
  private static final Map<String, String> PACKAGES =
      Map.of(
          "hnswlib",
          "hnswlib==0.8.0",
          "qdrant",
          "qdrant-edge-py==0.9.0",
          "symphonyqg",
          "rabitqlib==0.9.0");

  private final PythonProcess process;
  private final String version;
  private final double buildSeconds;

  /**
   * Installs the engine in a private environment if need be, and returns once its index is built.
   */
  PythonPeer(String engine, Vectors data, Workspace workspace) throws IOException {
    String python = PythonProcess.install("numpy", requireNonNull(PACKAGES.get(engine)));
    Path folder = workspace.folder();
    if (Files.notExists(folder.resolve("base.fvecs"))) {
      Fvecs.write(folder.resolve("base.fvecs"), List.of(data.base()));
      Fvecs.write(folder.resolve("queries.fvecs"), List.of(data.queries()));
    }
    process =
        new PythonProcess(
            python,
            "ann_peer.py",
            List.of(engine, data.metric().name(), folder.toString()),
            workspace);
    version = process.readLine();
    buildSeconds = Double.parseDouble(process.readLine());
  }

  String version() {
    return version;
  }

  double buildSeconds() {
    return buildSeconds;
  }

  /** The queries must be the ones that it was built with. */
  @Override
  public Answers answer(float[][] queries, int k, int ef) throws IOException {
    String[] numbers = process.ask(k + " " + ef).split(" ", -1);
    int[][] found = new int[queries.length][];
    Arrays.setAll(
        found,
        query ->
            Arrays.stream(numbers, 1 + query * k, 1 + (query + 1) * k)
                .mapToInt(Integer::parseInt)
                .toArray());
    return new Answers(found, Double.parseDouble(numbers[0]));
  }
}
