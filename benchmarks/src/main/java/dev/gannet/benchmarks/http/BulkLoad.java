package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.report.Rounds;
import dev.gannet.cli.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The seconds from the first request of a load.
 *
 * @param searchable until every document is durable and can be found
 * @param optimized until the merging has ended too
 */
record BulkLoad(double searchable, double optimized) {
  static final int BATCH = 1000;

  static BulkLoad of(Server server, int documents, Terminal terminal) throws IOException {
    terminal.note("Loading " + server.name());
    List<byte[]> requests = batches(server, 0, documents, false);
    long startedAt = System.nanoTime();
    Load.once(
        server.port(),
        requests,
        2 * Runtime.getRuntime().availableProcessors(),
        server::checkWritten);
    server.makeSearchable();
    double searchable = Rounds.secondsSince(startedAt);
    server.optimize();
    BulkLoad load = new BulkLoad(searchable, Rounds.secondsSince(startedAt));
    terminal.note(
        String.format(
            Locale.ROOT,
            "Searchable after %.1f s, optimized after %.1f s",
            load.searchable,
            load.optimized));
    return load;
  }

  static List<byte[]> batches(Server server, int from, int to, boolean searchableAtOnce) {
    return IntStream.range(0, Math.ceilDiv(to - from, BATCH))
        .parallel()
        .map(batch -> from + batch * BATCH)
        .mapToObj(first -> server.write(first, Math.min(to, first + BATCH), 0, searchableAtOnce))
        .toList();
  }
}
