package dev.gannet.server.api;

import dev.gannet.core.Limits;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.model.ModelService;
import dev.gannet.server.http.Call;
import dev.gannet.server.http.Endpoint;
import dev.gannet.server.http.Reply;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** {@code POST /v1/rerank} and {@code /v2/rerank}, in Cohere's wire formats. */
final class RerankEndpoint {
  private static final Set<String> FIELDS =
      Set.of(
          "query",
          "documents",
          "model",
          "top_n",
          "return_documents",
          "rank_fields",
          "max_tokens_per_doc",
          "max_chunks_per_doc",
          "priority",
          "tenant");

  private static final int DEFAULT_TOKENS = 4096;
  private static final int TOKENS_PER_CHUNK = 512;

  private String model = "default";
  private String query = "";
  private List<JsonNode> documents = List.of();
  private List<String> rankFields = List.of("text");
  private int topN = Integer.MAX_VALUE;
  private int tokens = DEFAULT_TOKENS;
  private boolean returnDocuments;
  private @Nullable String tenant;

  private RerankEndpoint(JsonInput in) {
    in.object(
        FIELDS,
        name -> {
          if (!in.isNull()) {
            field(in, name);
          }
        });
    if (query.isBlank() || documents.isEmpty()) {
      throw GannetException.invalid(
          query.isBlank() ? "query" : "documents", "is required, and must not be empty.");
    }
  }

  static List<Endpoint> endpoints(ModelService models, Executor parsers) {
    Endpoint.Handler handler =
        call -> JsonInput.read(call.body().bytes(), RerankEndpoint::new).answer(models, call);
    return List.of(
        Endpoint.query("/v1/rerank", parsers, handler),
        Endpoint.query("/v2/rerank", parsers, handler));
  }

  private void field(JsonInput in, String name) {
    switch (name) {
      case "query" -> query = in.string();
      case "documents" ->
          documents =
              in.array(
                  Limits.TEXTS_PER_CALL,
                  () ->
                      in.isString()
                          ? Json.MAPPER.createObjectNode().put("text", in.string())
                          : in.tree());
      case "model" -> model = in.string();
      case "top_n" -> topN = in.integer(1, Integer.MAX_VALUE);
      case "return_documents" -> returnDocuments = in.bool();
      case "rank_fields" ->
          rankFields = in.array(Limits.RANK_FIELDS, in::string).stream().distinct().toList();
      case "max_tokens_per_doc" -> tokens = in.integer(1, Limits.RERANK_TOKENS);
      case "max_chunks_per_doc" ->
          tokens = TOKENS_PER_CHUNK * in.integer(1, Limits.RERANK_TOKENS / TOKENS_PER_CHUNK);
      case "tenant" -> tenant = in.string();
      default -> in.integer(0, Integer.MAX_VALUE);
    }
  }

  private CompletableFuture<Reply> answer(ModelService models, Call call) {
    List<String> texts = IntStream.range(0, documents.size()).mapToObj(this::text).toList();
    return Futures.map(
        models.rerank(call.tenant(tenant), model, query, texts, tokens),
        logits -> Reply.ok(out -> write(out, logits)));
  }

  private String text(int document) {
    List<String> values =
        rankFields.stream()
            .map(documents.get(document)::path)
            .filter(JsonNode::isString)
            .map(JsonNode::asString)
            .toList();
    if (values.isEmpty()) {
      throw GannetException.invalid(
          "documents[" + document + "]",
          "must be a string, or an object with a string in `text` or in one of `rank_fields`.");
    }
    return String.join("\n", values);
  }

  private void write(JsonGenerator out, float[] logits) {
    List<Integer> best =
        IntStream.range(0, logits.length)
            .boxed()
            .sorted(Comparator.comparingDouble(index -> -logits[index]))
            .limit(topN)
            .toList();
    out.writeStringProperty("id", UUID.randomUUID().toString());
    Json.writeObjects(
        out,
        "results",
        best,
        index -> {
          out.writeNumberProperty("index", index);
          out.writeNumberProperty("relevance_score", 1 / (1 + Math.exp(-logits[index])));
          if (returnDocuments) {
            out.writeName("document").writeTree(documents.get(index));
          }
        });
  }
}
