package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.search.SearchRequest.Mode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gannet's peak rate, with its default effort, on requests and indexes that it was not tuned to.
 */
final class UnusualSearches {
  private static final int ROUNDS = 3;
  private static final int WARM_UP_ROUNDS = 2;
  private static final int QUERIES_JOINED = 5;
  private static final int DELETERS = 16;

  private record Case(String name, Corpus.Reader reader, int k, List<String> queries) {}

  private record Trial(String name, Mode mode, List<byte[]> requests) {}

  private final GannetServer server;
  private final Corpus corpus;
  private final double seconds;
  private final Report report;

  /** {@code seconds} is the length of a round. */
  UnusualSearches(GannetServer server, Corpus corpus, double seconds, Report report) {
    this.server = server;
    this.corpus = corpus;
    this.seconds = seconds;
    this.report = report;
  }

  void run(Terminal terminal) throws IOException {
    BulkLoad.of(server, corpus.size(), terminal);
    List<String> queries = corpus.queries();
    terminal.note("Warming up");
    time(
        WARM_UP_ROUNDS,
        new Case("usual", Corpus.Reader.ALL, Server.K, queries),
        new Case("k = 100", Corpus.Reader.ALL, 100, queries),
        new Case("k = 1,000", Corpus.Reader.ALL, 1000, queries),
        new Case("queries five times as long", Corpus.Reader.ALL, Server.K, joined(queries)),
        new Case(
            Corpus.Reader.OF_MANY_GROUPS.name(), Corpus.Reader.OF_MANY_GROUPS, Server.K, queries));
    terminal.note("Deleting every other document");
    List<byte[]> deletions =
        IntStream.range(0, corpus.size() / 2).mapToObj(i -> server.delete(2 * i)).toList();
    report.note(
        "Deleted %,.0f documents a second, one to a request.",
        Load.once(server.port(), deletions, DELETERS, _ -> {}).perSecond());
    time(1, new Case("straight after deleting half", Corpus.Reader.ALL, Server.K, queries));
    report.finishWithBars(
        "Unusual searches over HTTP: requests a second at peak load", "search", "peak_qps");
  }

  private static List<String> joined(List<String> queries) {
    return IntStream.range(0, queries.size())
        .mapToObj(
            first ->
                IntStream.range(first, first + QUERIES_JOINED)
                    .mapToObj(i -> queries.get(i % queries.size()))
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  private void time(int warmUpRounds, Case... cases) throws IOException {
    Map<Trial, List<Load>> rounds = new LinkedHashMap<>();
    for (Case each : cases) {
      for (Mode mode : Mode.values()) {
        rounds.put(
            new Trial(
                each.name(),
                mode,
                server.searches(
                    new Server.Scenario(mode, each.reader()), each.k(), each.queries())),
            new ArrayList<>());
      }
    }
    for (int round = 0; round < warmUpRounds + ROUNDS; round++) {
      for (Map.Entry<Trial, List<Load>> trial : rounds.entrySet()) {
        trial.getValue().add(Load.closed(server.port(), trial.getKey().requests(), seconds));
      }
    }
    rounds.forEach(
        (trial, loads) ->
            report.add(
                Report.row()
                    .put("engine", server.name())
                    .put(
                        "search",
                        trial.mode().name().toLowerCase(Locale.ROOT) + ", " + trial.name())
                    .put(
                        "peak_qps",
                        Load.combine(loads.subList(warmUpRounds, loads.size())).perSecond())));
  }
}
