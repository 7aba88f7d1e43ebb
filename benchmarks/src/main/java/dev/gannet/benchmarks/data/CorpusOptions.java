package dev.gannet.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.Progress;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.TextLines;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.tenant.Metric;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The options that choose a suite's documents and queries. */
public final class CorpusOptions {
  private static final int DICTIONARY_QUERY_WORDS = 6;

  @Option(
      names = "--records",
      paramLabel = "FILE.jsonl",
      description = "Documents with `text` and `vector` (default: dictionary entries).")
  private @Nullable Path records;

  @Option(
      names = "--queries",
      paramLabel = "FILE.jsonl",
      description = "Queries, in the same form.")
  private @Nullable Path queries;

  @Option(names = "--limit", paramLabel = "N", description = "Use only the first N documents.")
  private int limit = Integer.MAX_VALUE;

  @Option(
      names = "--words",
      paramLabel = "N",
      description = "Cut queries to N words (default: 6 for the dictionary).")
  private int words;

  private record Lines(List<String> texts, List<float[]> vectors) {}

  public Corpus load(Progress progress) throws IOException {
    if (limit < 1) {
      throw GannetException.invalid("--limit", "must be at least 1.");
    }
    if (records == null && queries == null) {
      return Dictionary.load(progress)
          .first(limit)
          .withQueriesOf(words > 0 ? words : DICTIONARY_QUERY_WORDS);
    }
    if (records == null || queries == null) {
      throw GannetException.invalid("--records", "and `--queries` go together.");
    }
    Lines documents = read(records);
    Lines asked = read(queries);
    Corpus corpus =
        new Corpus(
                documents.texts(),
                asked.texts(),
                Vectors.of(
                    documents.vectors().toArray(float[][]::new),
                    asked.vectors().toArray(float[][]::new),
                    Metric.COSINE))
            .first(limit);
    return words > 0 ? corpus.withQueriesOf(words) : corpus;
  }

  private static Lines read(Path file) throws IOException {
    Lines read = new Lines(new ArrayList<>(), new ArrayList<>());
    try (TextLines lines = new TextLines(file)) {
      for (TextLines.Line line = lines.next(); line != null; line = lines.next()) {
        try {
          JsonNode object = JsonInput.read(line.text().getBytes(UTF_8), JsonInput::tree);
          if (!object.path("text").isString() || !object.has("vector")) {
            throw GannetException.invalid("text", "and `vector` are required.");
          }
          read.texts().add(object.path("text").stringValue());
          read.vectors()
              .add(
                  JsonInput.read(
                      Json.MAPPER.writeValueAsBytes(object.path("vector")), JsonInput::vector));
        } catch (GannetException e) {
          throw new IOException(file + ", line " + line.number() + ": " + e.getMessage(), e);
        }
      }
    }
    if (read.texts().isEmpty()) {
      throw new IOException(file + " is empty");
    }
    return read;
  }
}
