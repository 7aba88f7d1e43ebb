package dev.gannet.benchmarks.ann;

import static java.util.Objects.requireNonNull;

import dev.gannet.cli.terminal.LocalTerminal;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.Disk;
import dev.gannet.core.json.Json;
import dev.gannet.core.tenant.Metric;
import dev.gannet.index.NativeIndex;
import dev.gannet.inference.OnnxEmbedder;
import dev.gannet.runtime.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Builds each engine on one thread, then times them in alternating rounds. */
@Command(
    name = "ann",
    description = "Vector search on one thread: queries a second against recall@10.")
public final class AnnSuite implements Callable<Integer> {
  private static final int K = 10;
  private static final List<Integer> EFFORTS =
      List.of(10, 14, 20, 28, 40, 56, 80, 112, 160, 224, 320, 448);
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS = 5;
  private static final long LEAST_NANOS_TIMED = Duration.ofMillis(100).toNanos();

  @Option(
      names = "--base",
      paramLabel = "FILE.fvecs",
      description = "The vectors to index (default: embedded dictionary entries).")
  private @Nullable Path base;

  @Option(
      names = "--queries",
      paramLabel = "FILE.fvecs",
      description = "The vectors to search for.")
  private @Nullable Path queries;

  @Option(names = "--metric", paramLabel = "METRIC", description = "COSINE (default), DOT or L2.")
  private Metric metric = Metric.COSINE;

  @Option(names = "--json", paramLabel = "FILE", description = "Write the results here too.")
  private @Nullable Path json;

  private final Terminal terminal = new LocalTerminal();
  private final Map<AnnEngine, Double> buildSeconds = new LinkedHashMap<>();

  @Override
  public Integer call() throws Exception {
    AnnData data = data();
    if (data.base().length < K) {
      throw GannetException.invalid("--base", "must hold at least " + K + " vectors.");
    }
    terminal.result(
        "%d vectors of %d dimensions, %d queries; %s, Java %s, Lucene %s"
            .formatted(
                data.base().length,
                data.dimensions(),
                data.queries().length,
                NativeIndex.kernels(),
                Runtime.version(),
                Version.LATEST));
    Path folder = Files.createTempDirectory("gannet-ann");
    try {
      build(() -> new GannetAnn(folder, data));
      build(() -> new LuceneAnn(folder, data));
      report(measure(data));
      return 0;
    } finally {
      IOUtils.close(buildSeconds.keySet());
      Disk.deleteTree(folder);
    }
  }

  private AnnData data() throws IOException {
    if (base != null && queries != null) {
      return AnnData.read(base, queries, metric);
    }
    if (base != null || queries != null) {
      throw GannetException.invalid("--base", "and `--queries` go together.");
    }
    Settings settings = new Settings(Path.of(""), null, System.getenv());
    DictionaryVectors files =
        DictionaryVectors.prepare(
            settings.cacheFolder().resolve("benchmarks"),
            () -> OnnxEmbedder.load(Settings.DEFAULT_MODEL, settings.hub(), terminal),
            terminal);
    return AnnData.read(files.base(), files.queries(), metric);
  }

  private void build(Callable<AnnEngine> builder) throws Exception {
    long startedAt = System.nanoTime();
    AnnEngine engine = builder.call();
    double seconds = (System.nanoTime() - startedAt) / 1e9;
    buildSeconds.put(engine, seconds);
    terminal.note(String.format(Locale.ROOT, "Built %s in %.1f s", engine.name(), seconds));
  }

  private Map<String, List<AnnResult>> measure(AnnData data) throws IOException {
    record Trial(AnnEngine engine, int ef) {}
    Map<Trial, List<Double>> rates = new LinkedHashMap<>();
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      terminal.update("Timing", round + WARM_UP_ROUNDS, ROUNDS + WARM_UP_ROUNDS);
      for (int ef : EFFORTS) {
        for (AnnEngine engine : buildSeconds.keySet()) {
          double rate = rate(engine, data.queries(), ef);
          if (round >= 0) {
            rates.computeIfAbsent(new Trial(engine, ef), _ -> new ArrayList<>()).add(rate);
          }
        }
      }
    }
    GroundTruth truth = new GroundTruth(data, K);
    Map<String, List<AnnResult>> results = new LinkedHashMap<>();
    for (Map.Entry<Trial, List<Double>> entry : rates.entrySet()) {
      AnnEngine engine = entry.getKey().engine();
      int ef = entry.getKey().ef();
      double median = entry.getValue().stream().sorted().toList().get(ROUNDS / 2);
      results
          .computeIfAbsent(engine.name(), _ -> new ArrayList<>())
          .add(
              new AnnResult(
                  engine.name(),
                  ef,
                  truth.recall(engine, ef),
                  median,
                  requireNonNull(buildSeconds.get(engine))));
    }
    return results;
  }

  private static double rate(AnnEngine engine, float[][] queries, int ef) throws IOException {
    long startedAt = System.nanoTime();
    long answered = 0;
    do {
      for (float[] query : queries) {
        // Counting only real answers also keeps the compiler from dropping the search.
        answered += Math.min(1, engine.search(query, K, ef).length);
      }
    } while (System.nanoTime() - startedAt < LEAST_NANOS_TIMED);
    return answered * 1e9 / (double) (System.nanoTime() - startedAt);
  }

  private void report(Map<String, List<AnnResult>> byEngine) throws IOException {
    List<AnnResult> results = byEngine.values().stream().flatMap(List::stream).toList();
    terminal.result("engine     ef  recall  queries/s  build s");
    for (AnnResult row : results) {
      terminal.result(
          String.format(
              Locale.ROOT,
              "%-8s %4d  %.4f  %9.0f  %7.1f",
              row.engine(),
              row.ef(),
              row.recall(),
              row.qps(),
              row.buildSeconds()));
    }
    for (double recall : List.of(0.95, 0.99)) {
      OptionalDouble ours = AnnResult.qpsAt(recall, requireNonNull(byEngine.get("gannet")));
      OptionalDouble theirs = AnnResult.qpsAt(recall, requireNonNull(byEngine.get("lucene")));
      terminal.result(
          "At recall "
              + recall
              + ": "
              + (ours.isEmpty() || theirs.isEmpty()
                  ? "not reached by both"
                  : String.format(
                      Locale.ROOT,
                      "gannet %.0f, lucene %.0f queries/s, %.2fx",
                      ours.getAsDouble(),
                      theirs.getAsDouble(),
                      ours.getAsDouble() / theirs.getAsDouble())));
    }
    if (json != null) {
      Files.write(
          json,
          Json.MAPPER
              .writerWithDefaultPrettyPrinter()
              .writeValueAsBytes(results.stream().map(AnnResult::toJson).toList()));
    }
  }
}
