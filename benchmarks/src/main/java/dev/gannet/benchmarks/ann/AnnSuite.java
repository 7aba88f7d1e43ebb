package dev.gannet.benchmarks.ann;

import static java.util.Objects.requireNonNull;

import dev.gannet.benchmarks.ann.Contenders.Contender;
import dev.gannet.benchmarks.data.Dictionary;
import dev.gannet.benchmarks.data.GroundTruth;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.report.Curves;
import dev.gannet.benchmarks.report.Output;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.cli.terminal.LocalTerminal;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.tenant.Metric;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Builds each engine on one thread, then times them in alternating rounds. */
@Command(
    name = "ann",
    description = "Vector search on one thread: queries a second against recall.")
public final class AnnSuite implements Callable<Integer> {
  private static final List<Double> RECALLS = List.of(0.95, 0.99);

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

  @Option(
      names = "--metric",
      paramLabel = "METRIC",
      description = "With --base: cosine (default), dot or l2.")
  private Metric metric = Metric.COSINE;

  @Option(names = "-k", paramLabel = "N", description = "How many neighbours (default: 10).")
  private int k = 10;

  @Option(
      names = "--peers",
      paramLabel = "NAME",
      split = ",",
      description = "Some of lucene, symphonyqg, qdrant, hnswlib and hnswlib-java (default: all).")
  private List<String> peers = Contenders.PEERS;

  @Option(
      names = "--filtered",
      description = "Then compare with Lucene when 0.1%% to 90%% of the vectors are visible.")
  private boolean filtered;

  @Mixin private Output output;

  private final Terminal terminal = new LocalTerminal();

  @Override
  public Integer call() throws IOException {
    if (!Contenders.PEERS.containsAll(peers)) {
      throw GannetException.invalid("--peers", "may name only " + Contenders.PEERS + ".");
    }
    Vectors data = data();
    if (k < 1 || k > data.base().length) {
      throw GannetException.invalid("-k", "must be from 1 to the number of vectors.");
    }
    Report report = output.report("ann", terminal);
    report.note(
        "%,d vectors of %d dimensions, %s, k = %d",
        data.base().length, data.dimensions(), data.metric().name().toLowerCase(Locale.ROOT), k);
    try (Workspace workspace = new Workspace()) {
      List<Contender> contenders = Contenders.build(peers, data, workspace, report, terminal);
      finish(
          new EffortSweep(data.queries(), k, new GroundTruth(data, k, _ -> true))
              .run(contenders, 0.85, 0.991, terminal),
          report);
      if (filtered) {
        FilteredComparison.run(contenders, data, k, report.sequel("filtered"), terminal);
      }
    }
    return 0;
  }

  private Vectors data() throws IOException {
    if (base != null && queries != null) {
      return Vectors.read(base, queries, metric);
    }
    if (base != null || queries != null || metric != Metric.COSINE) {
      throw GannetException.invalid(
          "--base", "and `--queries` go together, and `--metric` needs them.");
    }
    return Dictionary.load(terminal).vectors();
  }

  private void finish(Map<String, List<AnnResult>> curves, Report report) throws IOException {
    Curves plot = new Curves();
    for (AnnResult result : curves.values().stream().flatMap(List::stream).toList()) {
      report.add(result.toRow());
      if (result.ef() > 0) {
        plot.add(result.engine(), result.recall(), result.qps());
      }
    }
    curves.keySet().removeIf(engine -> engine.endsWith(AnnResult.DEFAULT));
    for (double recall : RECALLS) {
      report.note("At recall %s:", recall);
      OptionalDouble ours = AnnResult.qpsAt(recall, requireNonNull(curves.get(Contenders.GANNET)));
      curves.forEach(
          (engine, curve) ->
              AnnResult.qpsAt(recall, curve)
                  .ifPresentOrElse(
                      qps ->
                          report.note(
                              "  %-15s %,7.0f queries/s; gannet is %.2fx",
                              engine, qps, ours.orElse(0) / qps),
                      () -> report.note("  %-15s does not reach it", engine)));
    }
    report.finish("Vector search, one thread: queries a second against recall@" + k, plot::draw);
  }
}
