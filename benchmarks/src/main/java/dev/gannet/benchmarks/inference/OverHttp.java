package dev.gannet.benchmarks.inference;

import dev.gannet.benchmarks.http.Connection;
import dev.gannet.benchmarks.http.GannetProcess;
import dev.gannet.benchmarks.http.Load;
import dev.gannet.core.access.Role;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * {@code gannet serve}, called on {@code /v1/embeddings} and {@code /v1/rerank} as their official
 * clients do.
 */
record OverHttp(GannetProcess server, Texts texts) implements Contender {
  @Override
  public String name() {
    return "gannet-http";
  }

  @Override
  public Load time(Work work, int callers, int count, double seconds) throws IOException {
    String reader = server.authorization(Role.READER, List.of());
    List<byte[]> requests = new ArrayList<>();
    for (int first = 0; first < texts.queries().size(); first += count) {
      Map<String, Object> body =
          work == Work.PAIR
              ? Map.of(
                  "query",
                  texts.query(first),
                  "documents",
                  IntStream.range(first, first + count).mapToObj(texts::passage).toList())
              : Map.of(
                  "input",
                  work == Work.QUERY ? texts.query(first) : texts.passage(first),
                  "encoding_format",
                  "base64",
                  "truncate",
                  true);
      requests.add(
          Connection.request(
              work == Work.PAIR ? "POST /v1/rerank" : "POST /v1/embeddings",
              reader,
              Json.MAPPER.writeValueAsString(body)));
    }
    return Load.closed(server.port(), requests, callers, seconds).times(count);
  }
}
