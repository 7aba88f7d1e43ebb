package dev.gannet.benchmarks.http;

import static dev.gannet.benchmarks.http.GannetProcess.TENANT;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.core.access.Role;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.json.Json;
import dev.gannet.core.search.SearchRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code gannet serve} as users start it, with tokens, ACLs and the version check all on. */
final class GannetServer implements Server {

  private final Corpus corpus;
  private final GannetProcess process;
  private final String admin;
  private final int port;

  GannetServer(Corpus corpus, Workspace workspace) throws IOException {
    this.corpus = corpus;
    process = new GannetProcess(Map.of(), workspace);
    admin = process.authorization(Role.ADMIN, List.of());
    port = process.port();
    Connection.call(
        port,
        Connection.request(
            "PUT /v1/tenants/" + TENANT,
            admin,
            "{\"embedding\":{\"model\":null,\"dimensions\":"
                + corpus.vectors().dimensions()
                + "}}"));
  }

  @Override
  public String name() {
    return "gannet";
  }

  @Override
  public String version() {
    return Report.gannetVersion();
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public byte[] write(int from, int to, int idOffset, boolean searchableAtOnce) {
    List<ObjectNode> records =
        IntStream.range(from, to)
            .mapToObj(document -> corpus.record(document, document + idOffset))
            .toList();
    return Connection.request(
        "POST /v1/documents", admin, Json.MAPPER.writeValueAsString(Map.of("documents", records)));
  }

  byte[] delete(int document) {
    return Connection.request("DELETE /v1/documents/" + document, admin, "");
  }

  @Override
  public void checkWritten(JsonNode response) throws IOException {
    for (JsonNode result : response.path("results")) {
      if (!result.path("status").asString().equals("created")) {
        throw new IOException("Gannet did not create a document: " + result);
      }
    }
  }

  @Override
  public void makeSearchable() throws IOException {
    Connection.call(
        port, searches(new Scenario(SearchRequest.Mode.VECTOR, Corpus.Reader.ALL), 0).getFirst());
  }

  @Override
  public void optimize() throws IOException {
    try (Connection connection = new Connection(port)) {
      awaitOptimized(connection, admin);
    }
  }

  static void awaitOptimized(Connection connection, String authorization) throws IOException {
    while (true) {
      connection.send(Connection.request("GET /v1/tenants/" + TENANT, authorization, ""));
      if (!connection.json().path("optimizing").asBoolean()) {
        return;
      }
      Futures.pause(Duration.ofMillis(100));
    }
  }

  @Override
  public List<byte[]> searches(Scenario scenario, int ef) {
    return searches(reader(scenario), scenario, K, ef, corpus.queries(), vector -> vector);
  }

  /** At the default effort, with a text for each of the corpus's queries. */
  List<byte[]> searches(Scenario scenario, int k, List<String> texts) {
    return searches(reader(scenario), scenario, k, 0, texts, vector -> vector);
  }

  List<byte[]> searchesInBase64(Scenario scenario, int ef) {
    return searches(reader(scenario), scenario, K, ef, corpus.queries(), Json::base64);
  }

  /** At the default effort, with this header line. */
  List<byte[]> searchesAs(String authorization, Scenario scenario) {
    return searches(authorization, scenario, K, 0, corpus.queries(), vector -> vector);
  }

  private String reader(Scenario scenario) {
    return process.authorization(Role.READER, scenario.reader().groups());
  }

  private List<byte[]> searches(
      String reader,
      Scenario scenario,
      int k,
      int ef,
      List<String> texts,
      Function<float[], Object> encoding) {

    List<byte[]> requests = new ArrayList<>();
    for (int query = 0; query < texts.size(); query++) {
      ObjectNode body =
          Json.MAPPER
              .createObjectNode()
              .put("mode", scenario.mode().name())
              .put("k", k)
              .putPOJO("fields", List.of("text"));
      if (scenario.mode() != SearchRequest.Mode.VECTOR) {
        body.put("query", texts.get(query));
      }
      if (scenario.mode() != SearchRequest.Mode.KEYWORD) {
        body.putPOJO("vector", encoding.apply(corpus.vectors().queries()[query]));
      }
      requests.add(
          Connection.request(
              "POST /v1/search", reader, (ef > 0 ? body.put("ef", ef) : body).toString()));
    }
    return requests;
  }

  @Override
  public int[] hits(JsonNode response) {
    return response
        .path("hits")
        .valueStream()
        .mapToInt(hit -> hit.path("document_id").asInt())
        .toArray();
  }
}
