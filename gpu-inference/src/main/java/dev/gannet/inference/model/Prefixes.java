package dev.gannet.inference.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.io.Digests;
import dev.gannet.core.model.Embedder;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a model was trained to read before a query and before a passage. */
public record Prefixes(String query, String passage) {
  public static final Prefixes NONE = new Prefixes("", "");

  private static final String BGE_QUERY =
      "Represent this sentence for searching relevant passages: ";

  /**
   * The prompts in a model's files, or else those of its family: E5 and BGE state theirs only in
   * prose.
   */
  public static Prefixes of(String model, JsonNode config) {
    JsonNode prompts = config.path("prompts");
    String otherwise = prompts.path(config.path("default_prompt_name").asString("")).asString("");
    Prefixes stated =
        new Prefixes(
            prompts.path("query").asString(otherwise),
            Stream.of("document", "passage", "corpus")
                .map(key -> prompts.path(key).asString(""))
                .filter(prompt -> !prompt.isEmpty())
                .findFirst()
                .orElse(otherwise));
    String name = model.toLowerCase(Locale.ROOT);
    if (!stated.equals(NONE)) {
      return stated;
    } else if (name.matches("(.*[/_-])?e5-(small|base|large)(?![^/]*instruct)[^/]*/?")) {
      return new Prefixes("query: ", "passage: ");
    }
    return name.matches("(.*[/_-])?bge-(small|base|large)-en[^/]*/?")
        ? new Prefixes(BGE_QUERY, "")
        : NONE;
  }

  public Prefixes overriddenBy(@Nullable String otherQuery, @Nullable String otherPassage) {
    return new Prefixes(
        requireNonNullElse(otherQuery, query), requireNonNullElse(otherPassage, passage));
  }

  public String before(Embedder.Use use) {
    return use == Embedder.Use.QUERY ? query : passage;
  }

  /** A model's digest when it reads these: other passage prefixes give other stored vectors. */
  public String digest(String ofModel) {
    return passage.isEmpty() ? ofModel : Digests.sha256((ofModel + passage).getBytes(UTF_8));
  }
}
