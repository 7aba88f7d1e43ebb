package dev.gannet.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Role;
import dev.gannet.core.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls the API with one token. JSON given as a string may use single quotes. */
record Client(Node node, String tenant, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Answer(int status, JsonNode json, java.net.http.HttpHeaders headers) {
    JsonNode ok() {
      assertThat(status).as("%s", json).isEqualTo(200);
      return json;
    }

    /** The error's message, which must come with this status and code. */
    String error(int expectedStatus, String code) {
      assertThat(status + " " + json.at("/error/code").asString())
          .as("%s", json)
          .isEqualTo(expectedStatus + " " + code);
      return json.at("/error/message").asString();
    }
  }

  static ObjectNode json(String text) {
    return (ObjectNode) Json.MAPPER.readTree(text.replace('\'', '"'));
  }

  /** A record that brings its vector. */
  static ObjectNode record(String id, String text, float[] vector, String... acl) {
    ObjectNode record = record(id, text).putPOJO("vector", vector);
    return acl.length == 0 ? record : record.putPOJO("acl", acl);
  }

  static ObjectNode record(String id, String text) {
    return Json.MAPPER.createObjectNode().put("id", id).put("text", text);
  }

  static float[] randomVector(Random random, int dimensions) {
    float[] vector = new float[dimensions];
    for (int i = 0; i < dimensions; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return vector;
  }

  static List<String> strings(JsonNode array, String field) {
    return array.valueStream().map(element -> element.path(field).asString()).toList();
  }

  Client reader(String subject, String... groups) {
    return node.client(tenant, Role.READER, subject, groups);
  }

  Client on(Node other) {
    return new Client(other, tenant, token);
  }

  Answer call(String method, String path, Object body, String... headers) {
    byte[] bytes =
        switch (body) {
          case null -> new byte[0];
          case byte[] raw -> raw;
          case String text -> text.replace('\'', '"').getBytes(UTF_8);
          default -> Json.MAPPER.writeValueAsBytes(body);
        };
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + node.port + path))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(bytes));
    if (headers.length > 0) {
      request.headers(headers);
    }
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<byte[]> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
    return new Answer(
        response.statusCode(), Json.MAPPER.readTree(response.body()), response.headers());
  }

  Answer get(String path) {
    return call("GET", path, null);
  }

  JsonNode post(List<?> records) {
    return call("POST", "/v1/documents", Map.of("documents", records)).ok().path("results");
  }

  /** Each record's status. */
  List<String> put(List<?> records) {
    return strings(post(records), "status");
  }

  String put(ObjectNode record) {
    return put(List.of(record)).getFirst();
  }

  void setAcl(String id, String... acl) {
    call("PATCH", "/v1/documents/" + id, Map.of("acl", acl)).ok();
  }

  void delete(String id) {
    call("DELETE", "/v1/documents/" + id, null).ok();
  }

  JsonNode hits(Object request) {
    return call("POST", "/v1/search", request).ok().path("hits");
  }

  List<String> ids(Object request) {
    return strings(hits(request), "document_id");
  }

  List<String> find(String words) {
    return ids(Map.of("query", words, "mode", "keyword", "k", 10_000));
  }

  /** Chunk ids with their scores, in order. */
  List<String> ranking(Object request) {
    return hits(request)
        .valueStream()
        .map(hit -> hit.path("chunk_id").asString() + " " + hit.path("score"))
        .toList();
  }

  long version() {
    return get("/v1/tenants/" + tenant).ok().path("version").asLong();
  }

  void compact() {
    node.gannet.compact(tenant);
  }
}
