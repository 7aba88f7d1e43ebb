package dev.gannet.inference.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.Progress;
import dev.gannet.core.io.Digests;
import dev.gannet.core.json.Json;
import dev.gannet.inference.hub.ModelHub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What a model's files say about running it. A model that would run, but give other results than
 * its authors' code does, is refused.
 *
 * @param weights safetensors for a {@link Transformer}, or an ONNX export
 * @param maxTokens the longest input, special tokens included
 */
public record ModelCard(
    Path weights,
    Path tokenizer,
    JsonNode config,
    int maxTokens,
    Head head,
    boolean normalized,
    boolean lowerCase,
    Prefixes prefixes) {
  private static final String CONFIG = "config.json";
  private static final String TOKENIZER = "tokenizer.json";
  private static final String TOKENIZER_CONFIG = "tokenizer_config.json";
  private static final String SENTENCE_CONFIG = "sentence_bert_config.json";
  private static final String PROMPTS = "config_sentence_transformers.json";
  private static final String POOLING = "1_Pooling/config.json";
  private static final String MODULES = "modules.json";
  private static final String SAFETENSORS = "model.safetensors";
  private static final List<String> EXPORTS = List.of("onnx/model.onnx", "model.onnx");
  private static final List<String> REQUIRED = List.of(CONFIG, TOKENIZER);
  private static final List<String> OPTIONAL =
      List.of(TOKENIZER_CONFIG, SENTENCE_CONFIG, PROMPTS, POOLING, MODULES);

  /** How the tokens' vectors become the result. */
  public enum Head {
    MEAN,
    FIRST_TOKEN,
    CLASSIFIER
  }

  /** What a model is wanted for. */
  public enum Task {
    EMBED,
    RERANK
  }

  /**
   * Reads a folder or a Hugging Face repository, and downloads only the weights that it will run.
   */
  public static ModelCard find(String model, Task task, ModelHub hub, Progress progress)
      throws IOException {
    Path folder = hub.locate(model, REQUIRED, OPTIONAL, progress);
    for (String file : REQUIRED) {
      if (Files.notExists(folder.resolve(file))) {
        throw new IOException("it has no " + file);
      }
    }
    // Reading the settings now refuses an unsupported model before its weights are downloaded.
    Optional<String> objection =
        Transformer.objection(read(model, task, folder, SAFETENSORS).config());
    for (String weights :
        objection.isPresent()
            ? EXPORTS
            : Stream.concat(Stream.of(SAFETENSORS), EXPORTS.stream()).toList()) {
      // An export over 2 GB keeps its tensors in a second file.
      Stream<String> files =
          EXPORTS.contains(weights)
              ? Stream.of(weights + "_data", weights + ".data", weights)
              : Stream.of(weights);
      folder =
          hub.locate(model, REQUIRED, Stream.concat(OPTIONAL.stream(), files).toList(), progress);
      if (Files.exists(folder.resolve(weights))) {
        if (task == Task.EMBED && Files.notExists(folder.resolve(POOLING))) {
          LoggerFactory.getLogger(ModelCard.class)
              .warn(
                  "`{}` has no {}, so its tokens are averaged. Add one if it was trained"
                      + " otherwise.",
                  model,
                  POOLING);
        }
        return read(model, task, folder, weights);
      }
    }
    throw new IOException(
        objection
            .map(reason -> reason + " unless there is an export in " + EXPORTS.getFirst())
            .orElse("it has neither " + SAFETENSORS + " nor " + EXPORTS.getFirst()));
  }

  public static Path findTokenizer(String model, ModelHub hub, Progress progress) {
    return hub.locate(model, List.of(TOKENIZER), List.of(), progress).resolve(TOKENIZER);
  }

  private static ModelCard read(String model, Task task, Path folder, String weights)
      throws IOException {
    JsonNode config = json(folder.resolve(CONFIG));
    JsonNode sentence = json(folder.resolve(SENTENCE_CONFIG));
    List<String> modules =
        json(folder.resolve(MODULES))
            .valueStream()
            .map(module -> module.path("type").asString("").replaceAll(".*\\.", ""))
            .toList();
    for (String module : modules) {
      require("module", module, "Transformer", "Pooling", "Normalize");
    }
    String architecture = config.path("architectures").path(0).asString("");
    if (architecture.endsWith("ForSequenceClassification") != (task == Task.RERANK)) {
      throw new IOException(
          task == Task.RERANK
              ? "it is a `" + architecture + "`, not a cross-encoder"
              : "it is a cross-encoder, which makes no vectors");
    }
    if (task == Task.RERANK && labels(config) > 2) {
      throw new IOException("it has " + labels(config) + " labels, and a reranker has 1 or 2");
    }
    // The limit in tokenizer.json is often not the one that the model was trained with.
    double trained =
        sentence
            .path("max_seq_length")
            .asDouble(
                json(folder.resolve(TOKENIZER_CONFIG))
                    .path("model_max_length")
                    .asDouble(Integer.MAX_VALUE));
    return new ModelCard(
        folder.resolve(weights),
        folder.resolve(TOKENIZER),
        config,
        (int)
            Math.min(
                trained, config.path("max_position_embeddings").asInt(512) - firstPosition(config)),
        task == Task.RERANK ? Head.CLASSIFIER : pooling(json(folder.resolve(POOLING))),
        modules.contains("Normalize"),
        sentence.path("do_lower_case").asBoolean(false),
        Prefixes.of(model, json(folder.resolve(PROMPTS))));
  }

  public boolean isExport() {
    return !weights.endsWith(SAFETENSORS);
  }

  public int padding() {
    return config.path("pad_token_id").asInt(0);
  }

  /**
   * Covers the files, an export's tensors beside it, and the settings that differ from the usual.
   */
  public String digest() throws IOException {
    MessageDigest digest = Digests.named("SHA-256");
    digest.update(
        ((head == Head.MEAN ? "" : head.name()) + (lowerCase ? "lower" : "")).getBytes(UTF_8));
    Stream<Path> tensors =
        Stream.of("_data", ".data").map(ending -> Path.of(weights + ending)).filter(Files::exists);
    return Digests.ofFiles(
        digest, Stream.concat(Stream.of(weights, tokenizer), tensors).toArray(Path[]::new));
  }

  /** RoBERTa and its heirs count positions from just past the padding token's id. */
  static int firstPosition(JsonNode config) {
    return config.path("model_type").asString("").matches(".*roberta|camembert|mpnet")
        ? config.path("pad_token_id").asInt(1) + 1
        : 0;
  }

  static int labels(JsonNode config) {
    return config.has("id2label")
        ? config.path("id2label").size()
        : config.path("num_labels").asInt(2);
  }

  private static Head pooling(JsonNode config) throws IOException {
    String modes =
        config.propertyNames().stream()
            .filter(name -> name.startsWith("pooling_mode_") && config.path(name).asBoolean(false))
            .map(name -> name.substring("pooling_mode_".length()))
            .collect(Collectors.joining("+"));
    JsonNode named = config.path("pooling_mode");
    String mode =
        !modes.isEmpty()
            ? modes
            : named.isArray()
                ? named.valueStream().map(JsonNode::asString).collect(Collectors.joining("+"))
                : named.asString("mean");
    require("pooling", mode, "mean", "mean_tokens", "cls", "cls_token");
    if (mode.startsWith("cls")) {
      return Head.FIRST_TOKEN;
    }
    require("include_prompt", config.path("include_prompt").asString("true"), "true");
    return Head.MEAN;
  }

  static Optional<String> objection(String what, String actual, String... supported) {
    return List.of(supported).contains(actual)
        ? Optional.empty()
        : Optional.of(
            "its "
                + what
                + " is `"
                + actual
                + "`, and Gannet supports "
                + String.join(", ", supported));
  }

  private static void require(String what, String actual, String... supported) throws IOException {
    Optional<String> objection = objection(what, actual, supported);
    if (objection.isPresent()) {
      throw new IOException(objection.get());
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
