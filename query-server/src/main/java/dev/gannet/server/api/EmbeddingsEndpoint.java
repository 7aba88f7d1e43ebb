package dev.gannet.server.api;

import dev.gannet.core.Limits;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.ModelService;
import dev.gannet.server.http.Call;
import dev.gannet.server.http.Endpoint;
import dev.gannet.server.http.Reply;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** {@code POST /v1/embeddings}, in OpenAI's wire format. */
final class EmbeddingsEndpoint {
  private static final Set<String> FIELDS =
      Set.of(
          "input",
          "model",
          "encoding_format",
          "dimensions",
          "user",
          "input_type",
          "truncate",
          "tenant");

  private enum Format {
    FLOAT,
    BASE64
  }

  private String model = "default";
  private List<String> texts = List.of();
  private Format format = Format.FLOAT;
  private Embedder.Use use = Embedder.Use.PASSAGE;
  private boolean truncate;
  private @Nullable Integer dimensions;
  private @Nullable String tenant;

  private EmbeddingsEndpoint(JsonInput in) {
    in.object(
        FIELDS,
        name -> {
          if (!in.isNull()) {
            field(in, name);
          }
        });
    if (texts.isEmpty()) {
      throw GannetException.invalid("input", "is required: a text, or a list of texts.");
    }
  }

  static Endpoint endpoint(ModelService models, Executor parsers) {
    return Endpoint.query(
        "/v1/embeddings",
        parsers,
        call -> JsonInput.read(call.body().bytes(), EmbeddingsEndpoint::new).answer(models, call));
  }

  private void field(JsonInput in, String name) {
    switch (name) {
      case "input" ->
          texts =
              in.isArray() ? in.array(Limits.TEXTS_PER_CALL, () -> text(in)) : List.of(text(in));
      case "model" -> model = in.string();
      case "encoding_format" -> format = in.choice(Format.class);
      case "dimensions" -> dimensions = in.integer(1, Limits.DIMENSIONS);
      case "input_type" -> use = in.choice(Embedder.Use.class);
      case "truncate" -> truncate = in.bool();
      case "tenant" -> tenant = in.string();
      default -> in.string();
    }
  }

  private static String text(JsonInput in) {
    if (!in.isString()) {
      throw in.invalid(
          "must be text, not another model's token ids. In LangChain, set"
              + " check_embedding_ctx_length=False.");
    }
    String text = in.string();
    if (text.isEmpty()) {
      throw in.invalid("must not be empty.");
    }
    return text;
  }

  private CompletableFuture<Reply> answer(ModelService models, Call call) {
    return Futures.map(
        models.embed(
            call.tenant(tenant),
            new ModelService.EmbedRequest(model, texts, use, truncate, dimensions)),
        embedded -> Reply.ok(out -> write(out, embedded)));
  }

  private void write(JsonGenerator out, ModelService.Embedded embedded) {
    List<float[]> vectors = embedded.embeddings().vectors();
    out.writeStringProperty("object", "list");
    Json.writeObjects(
        out,
        "data",
        IntStream.range(0, vectors.size()).boxed().toList(),
        index -> {
          out.writeStringProperty("object", "embedding");
          out.writeNumberProperty("index", index);
          writeVector(out.writeName("embedding"), vectors.get(index));
        });
    out.writeStringProperty("model", embedded.model());
    out.writeObjectPropertyStart("usage");
    out.writeNumberProperty("prompt_tokens", embedded.embeddings().tokens());
    out.writeNumberProperty("total_tokens", embedded.embeddings().tokens());
    out.writeEndObject();
  }

  private void writeVector(JsonGenerator out, float[] vector) {
    if (format == Format.BASE64) {
      out.writeString(Json.base64(vector));
    } else {
      out.writePOJO(vector);
    }
  }
}
