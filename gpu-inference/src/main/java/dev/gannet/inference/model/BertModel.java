package dev.gannet.inference.model;

import dev.gannet.core.io.Digests;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * A BERT sentence encoder's files and shape.
 *
 * @param maxTokens the longest input, special tokens included
 */
public record BertModel(
    Path weights,
    Path tokenizer,
    int vocabulary,
    int positions,
    int tokenTypes,
    int hidden,
    int intermediate,
    int layers,
    int heads,
    float epsilon,
    int maxTokens,
    Pooling pooling) {
  private static final String CONFIG = "config.json";
  private static final String TOKENIZER = "tokenizer.json";
  private static final String WEIGHTS = "model.safetensors";
  private static final String SENTENCE_CONFIG = "sentence_bert_config.json";
  private static final String POOLING_CONFIG = "1_Pooling/config.json";
  private static final String MODULES = "modules.json";

  public static final List<String> REQUIRED_FILES = List.of(CONFIG, TOKENIZER, WEIGHTS);
  public static final List<String> OPTIONAL_FILES =
      List.of(SENTENCE_CONFIG, POOLING_CONFIG, MODULES);

  /** How the tokens' vectors become one. */
  public enum Pooling {
    MEAN,
    FIRST_TOKEN
  }

  /** Refuses a model that would run but give other vectors than its authors' code does. */
  public static BertModel read(Path folder) throws IOException {
    for (String file : REQUIRED_FILES) {
      if (Files.notExists(folder.resolve(file))) {
        throw new IOException("it has no " + file);
      }
    }
    JsonNode config = json(folder.resolve(CONFIG));
    require("model_type", config.path("model_type").asString(""), "bert");
    require("hidden_act", config.path("hidden_act").asString("gelu"), "gelu");
    require(
        "position_embedding_type",
        config.path("position_embedding_type").asString("absolute"),
        "absolute");
    for (JsonNode module : json(folder.resolve(MODULES))) {
      require(
          "module",
          module.path("type").asString("").replaceAll(".*\\.", ""),
          "Transformer",
          "Pooling",
          "Normalize");
    }
    int positions = config.path("max_position_embeddings").asInt(512);
    return new BertModel(
        folder.resolve(WEIGHTS),
        folder.resolve(TOKENIZER),
        config.path("vocab_size").asInt(0),
        positions,
        config.path("type_vocab_size").asInt(2),
        config.path("hidden_size").asInt(0),
        config.path("intermediate_size").asInt(0),
        config.path("num_hidden_layers").asInt(0),
        config.path("num_attention_heads").asInt(0),
        (float) config.path("layer_norm_eps").asDouble(1e-12),
        // The limit in tokenizer.json is often not the one that the model was trained with.
        Math.min(
            positions,
            json(folder.resolve(SENTENCE_CONFIG)).path("max_seq_length").asInt(positions)),
        pooling(json(folder.resolve(POOLING_CONFIG))));
  }

  public String digest() throws IOException {
    return Digests.ofFiles(Digests.named("SHA-256"), weights, tokenizer);
  }

  private static Pooling pooling(JsonNode config) throws IOException {
    String modes =
        config.propertyNames().stream()
            .filter(name -> name.startsWith("pooling_mode_") && config.path(name).asBoolean(false))
            .map(name -> name.substring("pooling_mode_".length()))
            .collect(Collectors.joining("+"));
    String mode = modes.isEmpty() ? config.path("pooling_mode").asString("mean") : modes;
    require("pooling", mode, "mean", "mean_tokens", "cls", "cls_token");
    return mode.startsWith("cls") ? Pooling.FIRST_TOKEN : Pooling.MEAN;
  }

  private static void require(String what, String actual, String... supported) throws IOException {
    if (!List.of(supported).contains(actual)) {
      throw new IOException(
          "its "
              + what
              + " is `"
              + actual
              + "`, and Gannet supports "
              + String.join(", ", supported));
    }
  }

  private static JsonNode json(Path file) throws IOException {
    try {
      return Files.exists(file)
          ? Json.MAPPER.readTree(Files.readAllBytes(file))
          : Json.MAPPER.createObjectNode();
    } catch (JacksonException e) {
      throw new IOException(file + " is not valid JSON", e);
    }
  }
}
