package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.core.Progress;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.search.SearchRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/**
 * A search server in a process of its own, with one empty index, and the requests that it takes.
 */
interface Server {
  int K = 10;

  /** One kind of search. */
  record Scenario(SearchRequest.Mode mode, Corpus.Reader reader) {
    String name() {
      return mode.name().toLowerCase(Locale.ROOT) + ", " + reader.name();
    }
  }

  String name();

  String version();

  int port();

  /** A durable write of these documents, under their numbers plus {@code idOffset}. */
  byte[] write(int from, int to, int idOffset, boolean searchableAtOnce);

  /** Throws if the response to a write reports a failed document. */
  void checkWritten(JsonNode response) throws IOException;

  void makeSearchable() throws IOException;

  /** Returns once the index is in its best shape for searching. */
  void optimize() throws IOException;

  /** Each query's request for ten hits with their text. An {@code ef} of 0 is the default. */
  List<byte[]> searches(Scenario scenario, int ef);

  /** The document numbers in the response to a search. */
  int[] hits(JsonNode response);

  /** Gannet, and OpenSearch unless it is missing. */
  static List<Server> start(
      Corpus corpus, boolean withPeer, Workspace workspace, Report report, Progress progress)
      throws IOException {
    List<Server> servers = new ArrayList<>(List.of(new GannetServer(corpus, workspace)));
    try {
      if (withPeer) {
        servers.add(new OpenSearchServer(corpus, OpenSearchProcess.start(workspace, progress)));
      }
    } catch (IOException e) {
      report.missing("opensearch", GannetException.reason(e));
    }
    servers.forEach(server -> report.version(server.name(), server.version()));
    return servers;
  }
}
