package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.core.access.Role;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.json.Json;
import dev.gannet.core.search.SearchRequest;
import dev.gannet.runtime.Settings;
import dev.gannet.runtime.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
  private static final String TENANT = "DEFAULT";

  private final Corpus corpus;
  private final Settings settings;
  private final String admin;
  private final int port;

  GannetServer(Corpus corpus, Workspace workspace) throws IOException {
    this.corpus = corpus;
    settings = Workspace.settings(workspace.folder().resolve("gannet"));
    admin = authorization(Role.ADMIN, List.of());
    Path log = workspace.folder().resolve("gannet.log");
    ProcessBuilder command =
        new ProcessBuilder(
                Workspace.checkout().resolve("gannet").toString(),
                "serve",
                "--port",
                "0",
                "--data",
                settings.dataFolder().toString())
            .redirectError(log.toFile());
    command.environment().clear();
    command.environment().putAll(Workspace.environment());
    String greeting = workspace.start(command).inputReader().readLine();
    if (greeting == null) {
      throw new IOException("Gannet did not start: " + Files.readString(log));
    }
    port = Integer.parseInt(greeting.substring(greeting.lastIndexOf(':') + 1));
    Connection.call(
        port,
        Connection.request(
            "PUT /v1/tenants/" + TENANT,
            admin,
            "{\"embedding\":{\"model\":null,\"dimensions\":"
                + corpus.vectors().dimensions()
                + "}}"));
  }

  private String authorization(Role role, List<String> groups) {
    return "Authorization: Bearer "
        + Tokens.issue(
            settings, List.of(TENANT), role, "benchmark", groups, false, Duration.ofDays(1))
        + "\r\n";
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
    while (Connection.call(port, Connection.request("GET /v1/tenants/" + TENANT, admin, ""))
        .path("optimizing")
        .asBoolean()) {
      Futures.pause(Duration.ofMillis(100));
    }
  }

  @Override
  public List<byte[]> searches(Scenario scenario, int ef) {
    return searches(scenario, ef, vector -> vector);
  }

  List<byte[]> searchesInBase64(Scenario scenario, int ef) {
    return searches(scenario, ef, Vectors::base64);
  }

  private List<byte[]> searches(Scenario scenario, int ef, Function<float[], Object> encoding) {
    String reader = authorization(Role.READER, scenario.reader().groups());
    List<byte[]> requests = new ArrayList<>();
    for (int query = 0; query < corpus.queries().size(); query++) {
      ObjectNode body =
          Json.MAPPER
              .createObjectNode()
              .put("mode", scenario.mode().name())
              .put("k", K)
              .putPOJO("fields", List.of("text"));
      if (scenario.mode() != SearchRequest.Mode.VECTOR) {
        body.put("query", corpus.queries().get(query));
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
