package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.core.json.Json;
import dev.gannet.index.text.StopWords;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * OpenSearch as its tuning guide sets it up: one shard, no replica, no refresh while loading, one
 * segment to search, vectors kept out of the source, and no hit count. It has no authentication,
 * and a reader who sees everything gets no filter. Hybrid search is a {@code bool} of both queries.
 */
final class OpenSearchServer implements Server {

  private final Corpus corpus;
  private final int port;

  OpenSearchServer(Corpus corpus, int port) throws IOException {
    this.corpus = corpus;
    this.port = port;
    List<String> stopWords =
        StopWords.english().stream().map(word -> new String((char[]) word)).toList();
    String index =
        """
        {"settings": {"index.knn": true, "index.knn.derived_source.enabled": false,
                      "number_of_shards": 1, "number_of_replicas": 0, "refresh_interval": -1,
                      "index.translog.flush_threshold_size": "1gb",
                      "index.requests.cache.enable": false,
                      "analysis": {"analyzer": {"words": {"type": "english", "stopwords": %s}}}},
         "mappings": {"_source": {"includes": ["text"]}, "properties": {
           "text": {"type": "text", "analyzer": "words", "index_options": "freqs"},
           "acl": {"type": "keyword"},
           "vector": {"type": "knn_vector", "dimension": %d, "space_type": "innerproduct",
                      "method": {"name": "hnsw", "engine": "lucene",
                                 "parameters": {"m": 16, "ef_construction": 100}}}}}}
        """
            .formatted(Json.MAPPER.writeValueAsString(stopWords), corpus.vectors().dimensions());
    Connection.call(port, Connection.request("PUT /documents", "", index));
  }

  @Override
  public String name() {
    return "opensearch";
  }

  @Override
  public String version() {
    return "OpenSearch " + OpenSearchProcess.VERSION;
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public byte[] write(int from, int to, int idOffset, boolean searchableAtOnce) {
    StringBuilder lines = new StringBuilder();
    for (int document = from; document < to; document++) {
      lines.append("{\"index\":{\"_id\":\"").append(document + idOffset).append("\"}}\n");
      lines.append(corpus.record(document, document).without("id")).append('\n');
    }
    return Connection.request(
        "POST /documents/_bulk?refresh=" + searchableAtOnce, "", lines.toString());
  }

  @Override
  public void checkWritten(JsonNode response) throws IOException {
    if (response.path("errors").asBoolean()) {
      throw new IOException("OpenSearch refused a document: " + response.findValue("error"));
    }
  }

  @Override
  public void makeSearchable() throws IOException {
    Connection.call(port, Connection.request("POST /documents/_refresh", "", ""));
  }

  @Override
  public void optimize() throws IOException {
    Connection.call(
        port, Connection.request("POST /documents/_forcemerge?max_num_segments=1", "", ""));
    makeSearchable();
  }

  @Override
  public List<byte[]> searches(Scenario scenario, int ef) {
    return IntStream.range(0, corpus.queries().size())
        .mapToObj(
            query ->
                Map.of("size", K, "track_total_hits", false, "query", query(scenario, query, ef)))
        .map(
            body ->
                Connection.request(
                    "POST /documents/_search", "", Json.MAPPER.writeValueAsString(body)))
        .toList();
  }

  private Object query(Scenario scenario, int query, int ef) {
    Object words = Map.of("match", Map.of("text", corpus.queries().get(query)));
    Map<String, Object> nearest =
        new HashMap<>(Map.of("vector", corpus.vectors().queries()[query], "k", K));
    if (ef > 0) {
      nearest.put("method_parameters", Map.of("ef_search", ef));
    }
    if (!scenario.reader().equals(Corpus.Reader.ALL)) {
      Object acl = Map.of("terms", Map.of("acl", Corpus.principals(scenario.reader().groups())));
      words = Map.of("bool", Map.of("must", words, "filter", acl));
      nearest.put("filter", acl);
    }
    Object knn = Map.of("knn", Map.of("vector", nearest));
    return switch (scenario.mode()) {
      case KEYWORD -> words;
      case VECTOR -> knn;
      case HYBRID -> Map.of("bool", Map.of("should", List.of(words, knn)));
    };
  }

  @Override
  public int[] hits(JsonNode response) {
    return response
        .at("/hits/hits")
        .valueStream()
        .mapToInt(hit -> hit.path("_id").asInt())
        .toArray();
  }
}
