package dev.gannet.benchmarks.keyword;

import static java.util.Objects.requireNonNull;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.CorpusOptions;
import dev.gannet.benchmarks.data.LoadedEngine;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.report.Output;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.benchmarks.report.Rounds;
import dev.gannet.cli.terminal.LocalTerminal;
import dev.gannet.cli.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.lucene.util.Version;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.node.ObjectNode;

/**
 * Times keyword search in this process, with and without a reader's ACL and the fetching of hits.
 */
@Command(name = "keyword", description = "Keyword search on one thread, beside plain Lucene.")
public final class KeywordSuite implements Callable<Integer> {
  @Mixin private CorpusOptions data;
  @Mixin private Output output;

  private final Terminal terminal = new LocalTerminal();

  private record Trial(KeywordEngine engine, Corpus.Reader reader, boolean fetch) {
    int[][] answer(List<String> queries) throws IOException {
      int[][] found = new int[queries.size()][];
      for (int i = 0; i < found.length; i++) {
        found[i] = engine.search(queries.get(i), reader, fetch);
      }
      return found;
    }
  }

  @Override
  public Integer call() throws IOException {
    Corpus corpus = data.load(terminal);
    Report report = output.report("keyword", terminal);
    report.version("gannet", Report.gannetVersion());
    report.version("lucene", "Lucene " + Version.LATEST);
    report.note(
        "%,d documents. `same_hits` is the share of Lucene's hits that Gannet also returns.",
        corpus.size());
    try (Workspace workspace = new Workspace()) {
      KeywordEngine gannet = new GannetKeywords(LoadedEngine.snapshot(corpus, workspace, terminal));
      KeywordEngine lucene = new LuceneKeywords(corpus, workspace);
      for (Corpus.Reader reader :
          List.of(Corpus.Reader.ALL, Corpus.Reader.SOME, Corpus.Reader.OF_MANY_GROUPS)) {
        for (boolean fetch : List.of(false, true)) {
          compare(
              new Trial(gannet, reader, fetch),
              new Trial(lucene, reader, fetch),
              corpus.queries(),
              report);
        }
      }
    }
    report.finishWithBars("Keyword search, one thread: queries a second", "case", "qps");
    return 0;
  }

  private void compare(Trial ours, Trial theirs, List<String> queries, Report report)
      throws IOException {
    Map<Trial, Double> rates =
        Rounds.rates(
            List.of(ours, theirs),
            trial -> {
              long startedAt = System.nanoTime();
              trial.answer(queries);
              return Rounds.secondsSince(startedAt);
            },
            terminal);
    double ourRate = requireNonNull(rates.get(ours)) * queries.size();
    double theirRate = requireNonNull(rates.get(theirs)) * queries.size();
    String name = ours.reader().name() + (ours.fetch() ? ", with text" : ", scores only");
    ObjectNode row =
        Report.row()
            .put("engine", "gannet")
            .put("case", name)
            .put("qps", ourRate)
            .put("times_lucene", ourRate / theirRate);
    report.add(
        ours.fetch()
            ? row.put("same_hits", overlap(ours.answer(queries), theirs.answer(queries)))
            : row);
    report.add(Report.row().put("engine", "lucene").put("case", name).put("qps", theirRate));
  }

  private static double overlap(int[][] ours, int[][] theirs) {
    long shared = 0;
    long total = 0;
    for (int i = 0; i < ours.length; i++) {
      shared +=
          IntStream.of(theirs[i]).filter(IntStream.of(ours[i]).boxed().toList()::contains).count();
      total += theirs[i].length;
    }
    return (double) shared / Math.max(1, total);
  }
}
