package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.CorpusOptions;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.report.Output;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.benchmarks.report.Rounds;
import dev.gannet.cli.terminal.LocalTerminal;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.search.SearchRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** Times loading over HTTP, and what writes then cost Gannet's searches. */
@Command(
    name = "ingest",
    description = "Loading over HTTP beside OpenSearch, and searching during and after writes.")
public final class IngestSuite implements Callable<Integer> {
  private static final int SINGLE_WRITES = 10_000;
  private static final int WRITERS = 16;
  private static final int ROUNDS = 3;
  private static final double SECONDS = 4;
  private static final double WARM_UP_SECONDS = 30;

  /** Searches are paced at this share of the idle peak rate, which leaves room for the writes. */
  private static final double PACED_SHARE = 0.25;

  @Option(names = "--alone", description = "Leave OpenSearch out.")
  private boolean alone;

  @Mixin private CorpusOptions data;
  @Mixin private Output output;

  private final Terminal terminal = new LocalTerminal();

  @Override
  public Integer call() throws IOException {
    Corpus corpus = data.load(terminal);
    Report report = output.report("ingest", terminal);
    report.note(
        "%,d documents with vectors, in batches of %,d. Each single write is searchable when"
            + " acknowledged.",
        corpus.size(), BulkLoad.BATCH);
    try (Workspace workspace = new Workspace()) {
      List<Server> servers = Server.start(corpus, !alone, workspace, report, terminal);
      for (Server server : servers) {
        BulkLoad load = BulkLoad.of(server, corpus.size(), terminal);
        report.add(
            row(server, "load until searchable", corpus.size() / load.searchable())
                .put("seconds", load.searchable()));
        report.add(
            row(server, "load until merged", corpus.size() / load.optimized())
                .put("seconds", load.optimized()));
      }
      searchAroundWrites(servers.getFirst(), corpus, report);
      for (Server peer : servers.subList(1, servers.size())) {
        writeSingly(peer, corpus, report);
      }
    }
    report.finishWithBars(
        "Writes over HTTP, and hybrid searches around them: a second", "work", "per_second");
    return 0;
  }

  private void searchAroundWrites(Server server, Corpus corpus, Report report) throws IOException {
    List<byte[]> searches =
        server.searches(new Server.Scenario(SearchRequest.Mode.HYBRID, Corpus.Reader.ALL), 0);
    Load.closed(server.port(), searches, WARM_UP_SECONDS);
    Load idle = peak(server, searches);
    double rate = PACED_SHARE * idle.perSecond();
    report.note(
        "Search latencies are at a fixed %,.0f a second, timed from when each fell due.", rate);
    addSearches(server, "search, bulk-loaded and idle", idle, searches, rate, report);
    writeSingly(server, corpus, report);
    addSearches(
        server,
        "search, straight after single writes",
        peak(server, searches),
        searches,
        rate,
        report);
    terminal.note("Searching during a load");
    List<byte[]> batches = BulkLoad.batches(server, corpus.size(), 2 * corpus.size(), true);
    AtomicBoolean searching = new AtomicBoolean(true);
    CompletableFuture<Double> loading =
        CompletableFuture.supplyAsync(() -> loadWhile(searching, server, batches));
    Load paced = Load.open(server.port(), searches, rate, 2 * ROUNDS * SECONDS);
    searching.set(false);
    report.add(
        paced.putLatencies(
            Report.row().put("engine", server.name()).put("work", "search during a load"), ""));
    report.add(row(server, "load during those searches", Futures.await(loading)));
  }

  /** Returns the documents loaded a second. */
  private double loadWhile(AtomicBoolean wanted, Server server, List<byte[]> batches) {
    long startedAt = System.nanoTime();
    int sent = 0;
    try {
      for (; wanted.get() && sent < batches.size(); sent++) {
        server.checkWritten(Connection.call(server.port(), batches.get(sent)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (wanted.get()) {
      terminal.note("The load ended before the searches did; use more documents.");
    }
    return sent * (double) BulkLoad.BATCH / Rounds.secondsSince(startedAt);
  }

  private void writeSingly(Server server, Corpus corpus, Report report) throws IOException {
    terminal.note("Writing single documents to " + server.name());
    List<byte[]> writes =
        IntStream.range(0, Math.min(SINGLE_WRITES, corpus.size()))
            .mapToObj(document -> server.write(document, document + 1, corpus.size(), true))
            .toList();
    Load load = Load.once(server.port(), writes, WRITERS, server::checkWritten);
    report.add(
        load.putLatencies(
            row(server, "single writes, " + WRITERS + " at a time", load.perSecond()), ""));
  }

  private static void addSearches(
      Server server, String work, Load peak, List<byte[]> searches, double rate, Report report)
      throws IOException {
    report.add(
        Load.open(server.port(), searches, rate, ROUNDS * SECONDS)
            .putLatencies(row(server, work, peak.perSecond()), ""));
  }

  private static Load peak(Server server, List<byte[]> searches) throws IOException {
    List<Load> rounds = new ArrayList<>();
    while (rounds.size() < ROUNDS) {
      rounds.add(Load.closed(server.port(), searches, SECONDS));
    }
    return Load.combine(rounds);
  }

  private static ObjectNode row(Server server, String work, double perSecond) {
    return Report.row().put("engine", server.name()).put("work", work).put("per_second", perSecond);
  }
}
