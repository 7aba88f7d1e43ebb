package dev.gannet.benchmarks.jmh;

import dev.gannet.benchmarks.data.Corpus;
import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Chunk;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.index.Passage;
import dev.gannet.core.json.Json;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.search.Scores;
import dev.gannet.core.search.SearchResponse;
import dev.gannet.core.search.SearchResponseJson;
import java.time.Instant;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;

/** Reading a vector of 384 dimensions, and writing a response of ten hits. */
public class JsonBenchmark extends Microbenchmark {
  private final Corpus corpus = new Synthetic().corpus(10);
  private final float[] vector = corpus.vectors().queries()[0];
  private final byte[] numbers = Json.MAPPER.writeValueAsBytes(vector);
  private final byte[] base64 = Json.MAPPER.writeValueAsBytes(Json.base64(vector));
  private final SearchResponse response =
      new SearchResponse(
          1,
          corpus.texts().stream().map(JsonBenchmark::hit).toList(),
          new SearchResponse.Timings(91_000, 0, 43_000, 8_000, 0, 170_000));

  private static SearchResponse.Hit hit(String text) {
    Attributes attributes = new Attributes(Acl.EVERYONE, Metadata.EMPTY, null, null, Instant.EPOCH);
    Chunk chunk = new Chunk(text, List.of("Heading"), 0, 1, 9, Metadata.EMPTY);
    return new SearchResponse.Hit(
        Passage.of("guide/intro.md", 0, "Title", attributes, chunk),
        new Scores(2.7182f, 11.31f, 0.5772f, 1.4f, 1.3f, 0));
  }

  @Benchmark
  public float[] readNumbers() {
    return JsonInput.read(numbers, JsonInput::vector);
  }

  @Benchmark
  public float[] readBase64() {
    return JsonInput.read(base64, JsonInput::vector);
  }

  @Benchmark
  public byte[] writeResponse() {
    return SearchResponseJson.FULL.write(response);
  }
}
