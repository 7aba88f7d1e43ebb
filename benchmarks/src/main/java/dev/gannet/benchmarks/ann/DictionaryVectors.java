package dev.gannet.benchmarks.ann;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.Progress;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.inference.OnnxEmbedder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * The default data: real embeddings of the first words of entries in the GCIDE and WordNet
 * dictionaries, as Debian packages them. Queries are other entries.
 */
record DictionaryVectors(Path base, Path queries) {
  private static final int BASE = 200_000;
  private static final int QUERIES = 1000;
  private static final int WORDS = 20;
  private static final Path DICTIONARIES = Path.of("/usr/share/dictd");
  private static final String BASE_64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  /** Embeds the entries, unless an earlier run left them in the folder. */
  static DictionaryVectors prepare(Path folder, Supplier<OnnxEmbedder> model, Progress progress)
      throws IOException {
    DictionaryVectors files =
        new DictionaryVectors(
            folder.resolve("dictionary-base.fvecs"), folder.resolve("dictionary-queries.fvecs"));
    if (Files.exists(files.base) && Files.exists(files.queries)) {
      return files;
    }
    Set<String> distinct = new TreeSet<>();
    addEntries("gcide", distinct);
    addEntries("wn", distinct);
    List<String> texts = new ArrayList<>(distinct);
    Collections.shuffle(texts, new Random(1));
    try (OnnxEmbedder embedder = model.get()) {
      List<CompletableFuture<float[]>> pending = new ArrayList<>();
      for (String text : texts.subList(0, BASE + QUERIES)) {
        pending.add(embedder.embedPassage(text));
        progress.update("Embedding dictionary entries", pending.size(), BASE + QUERIES);
      }
      List<float[]> vectors = pending.stream().map(Futures::await).toList();
      Files.createDirectories(folder);
      Fvecs.write(files.base, vectors.subList(0, BASE));
      Fvecs.write(files.queries, vectors.subList(BASE, vectors.size()));
    }
    return files;
  }

  private static void addEntries(String dictionary, Set<String> texts) throws IOException {
    Path index = DICTIONARIES.resolve(dictionary + ".index");
    if (Files.notExists(index)) {
      throw new IOException(
          "the default data needs Debian's dict-gcide and dict-wn; install them, or pass --base and"
              + " --queries");
    }
    byte[] bytes;
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(DICTIONARIES.resolve(dictionary + ".dict.dz")))) {
      bytes = in.readAllBytes();
    }
    for (String line : new String(Files.readAllBytes(index), UTF_8).lines().toList()) {
      String[] columns = line.split("\t", -1);
      String entry = new String(bytes, number(columns[1]), number(columns[2]), UTF_8);
      texts.add(
          Stream.of(entry.strip().split("\\s+", WORDS + 1))
              .limit(WORDS)
              .collect(Collectors.joining(" ")));
    }
  }

  private static int number(String digits) {
    return digits.chars().reduce(0, (value, digit) -> value * 64 + BASE_64.indexOf(digit));
  }
}
