package dev.gannet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Calls one server with one token. In a body, a single quote stands for a double one. */
record Caller(String url, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** What must not depend on how a sync went. */
  record Document(String title, String text, String acl, int chunks) {}

  static HttpResponse<String> send(String method, String url, String token, String json)
      throws IOException, InterruptedException {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(url))
            .header("Authorization", "Bearer " + token.strip())
            .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  static boolean isReady(String url) throws InterruptedException {
    try {
      return send("GET", url + "/readyz", "none", "").statusCode() == 200;
    } catch (IOException _) {
      return false;
    }
  }

  int status(String method, String path, String json) throws Exception {
    return send(method, url + path, token, json).statusCode();
  }

  JsonNode ok(String method, String path, String json) throws Exception {
    HttpResponse<String> response = send(method, url + path, token, json);
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
    return Json.MAPPER.readTree(response.body());
  }

  /** The document of each hit. */
  List<String> search(String mode, String query) throws Exception {
    return ok("POST", "/v1/search", "{'mode':'%s','query':'%s','k':1000}".formatted(mode, query))
        .path("hits")
        .valueStream()
        .map(hit -> hit.path("document_id").asString())
        .toList();
  }

  List<String> ids() throws Exception {
    return ok("GET", "/v1/documents?limit=1000", "")
        .path("documents")
        .valueStream()
        .map(document -> document.path("id").asString())
        .toList();
  }

  /** By their ids without the connection's. */
  Map<String, Document> documents() throws Exception {
    Map<String, Document> documents = new TreeMap<>();
    for (String id : ids()) {
      JsonNode found = ok("GET", "/v1/documents/" + id.replace("/", "%2F"), "");
      documents.put(
          id.substring(id.indexOf('/') + 1),
          new Document(
              found.path("title").asString(),
              found.path("text").asString(),
              found.path("acl").toString(),
              found.path("chunk_count").asInt()));
    }
    return documents;
  }

  /** Returns the run's id. */
  String startSync(String connection) throws Exception {
    return ok("POST", "/v1/ingestions", "{'connection_id':'" + connection + "'}")
        .path("task_id")
        .asString();
  }

  JsonNode run(String id) throws Exception {
    return ok("GET", "/v1/ingestions/" + id, "");
  }

  String statusOf(String run) throws Exception {
    return run(run).path("status").asString();
  }

  /** Waits for the run to end, and returns its counts. */
  JsonNode awaitSuccess(String id) throws Exception {
    Eventually.await("the run has ended", () -> run(id).hasNonNull("finished_at"));
    JsonNode ended = run(id);
    assertThat(ended.path("status").asString()).as(ended.toString()).isEqualTo("SUCCESS");
    return ended.path("counts");
  }
}
