package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.benchmarks.report.Rounds;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.search.SearchRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import tools.jackson.databind.node.ObjectNode;

/**
 * What writes cost one server's hybrid searches. Half of the documents are loaded first, so that
 * those written later are new: copies would be cheaper to merge.
 *
 * <p>Single writes are timed twice, each time against the idle index just before. The first time,
 * Java has not yet seen a search of several segments, and compiles that path again.
 */
final class SearchesAroundWrites {
  private static final int ROUNDS = 3;
  private static final double SECONDS = 4;
  private static final double WARM_UP_SECONDS = 30;

  /** Searches are paced at this share of the idle peak rate, which leaves room for the writes. */
  private static final double PACED_SHARE = 0.25;

  private final Server server;
  private final int documents;
  private final Report report;
  private final Terminal terminal;
  private final List<byte[]> searches;

  SearchesAroundWrites(Server server, Corpus corpus, Report report, Terminal terminal) {
    this.server = server;
    this.documents = corpus.size();
    this.report = report;
    this.terminal = terminal;
    this.searches =
        server.searches(new Server.Scenario(SearchRequest.Mode.HYBRID, Corpus.Reader.ALL), 0);
  }

  void run() throws IOException {
    int half = Math.ceilDiv(documents, 2);
    BulkLoad.of(server, half, terminal);
    List<byte[]> firstWrites = SingleWrites.requests(server, half, documents, 0);
    List<byte[]> laterWrites =
        SingleWrites.requests(server, half + firstWrites.size(), documents, 0);
    List<byte[]> batches =
        BulkLoad.batches(server, half + firstWrites.size() + laterWrites.size(), documents, true);
    // Or this process would stop to copy those requests, and the server be blamed for the delay.
    System.gc();
    terminal.note("Warming up");
    Load.closed(server.port(), searches, WARM_UP_SECONDS);
    Load idle = peak();
    double rate = PACED_SHARE * idle.perSecond();
    report.note(
        "Latencies are at a fixed %,.0f searches a second, timed from when each fell due.", rate);
    add("bulk-loaded and idle", idle, rate);
    SingleWrites.send(server, firstWrites, terminal);
    add("after the first single writes", peak(), rate);
    server.optimize();
    add("merged and idle again", peak(), rate);
    SingleWrites.send(server, laterWrites, terminal);
    add("after more single writes", peak(), rate);
    server.optimize();
    addDuringLoad(batches, rate);
    report.finishWithBars("Hybrid searches a second around writes", "index", "peak_qps");
  }

  private void add(String index, Load peak, double rate) throws IOException {
    report.add(
        Load.open(server.port(), searches, rate, ROUNDS * SECONDS)
            .putLatencies(row(index).put("peak_qps", peak.perSecond()), ""));
  }

  private Load peak() throws IOException {
    List<Load> rounds = new ArrayList<>();
    while (rounds.size() < ROUNDS) {
      rounds.add(Load.closed(server.port(), searches, SECONDS));
    }
    return Load.combine(rounds);
  }

  private void addDuringLoad(List<byte[]> batches, double rate) throws IOException {
    terminal.note("Searching during a load");
    AtomicBoolean searching = new AtomicBoolean(true);
    CompletableFuture<Double> loading =
        CompletableFuture.supplyAsync(() -> loadWhile(searching, batches));
    Load paced = Load.open(server.port(), searches, rate, 2 * ROUNDS * SECONDS);
    searching.set(false);
    report.add(
        paced
            .putLatencies(row("during a load"), "")
            .put("loaded_per_second", Futures.await(loading)));
  }

  /** Returns the documents loaded a second. */
  private double loadWhile(AtomicBoolean wanted, List<byte[]> batches) {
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

  private ObjectNode row(String index) {
    return Report.row().put("engine", server.name()).put("index", index);
  }
}
