package dev.gannet.benchmarks.http;

import dev.gannet.cli.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Documents written one to a request, each searchable when acknowledged. */
final class SingleWrites {
  static final int WRITERS = 16;
  private static final int COUNT = 10_000;

  private SingleWrites() {}

  /** Of the first documents from {@code from} that come before {@code to}. */
  static List<byte[]> requests(Server server, int from, int to, int idOffset) {
    return IntStream.range(from, Math.min(from + COUNT, to))
        .mapToObj(document -> server.write(document, document + 1, idOffset, true))
        .toList();
  }

  static Load send(Server server, List<byte[]> requests, Terminal terminal) throws IOException {
    terminal.note("Writing single documents to " + server.name());
    return Load.once(server.port(), requests, WRITERS, server::checkWritten);
  }
}
