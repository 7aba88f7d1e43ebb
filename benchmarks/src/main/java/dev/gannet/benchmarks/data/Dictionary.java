package dev.gannet.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gannet.core.Progress;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.tenant.Metric;
import dev.gannet.inference.Inference;
import dev.gannet.runtime.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/**
 * The default data: entries of the GCIDE and WordNet dictionaries, as Debian packages them, with
 * real embeddings of their first words. Queries are other entries.
 */
public final class Dictionary {
  private static final int DOCUMENTS = 200_000;
  private static final int QUERIES = 1000;
  private static final int WORDS_EMBEDDED = 20;
  private static final int WORDS_KEPT = 150;
  private static final int PROSE_ENTRIES = 20_000;
  private static final Pattern MARKUP = Pattern.compile("\\[[^\\]]*]|\\\\[^\\\\]*\\\\|[{}]");
  private static final Path FOLDER = Path.of("/usr/share/dictd");
  private static final String BASE_64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  private Dictionary() {}

  /** Embeds the entries, unless an earlier run did. */
  public static Corpus load(Progress progress) throws IOException {
    Map<String, String> byOpening = entries();
    List<String> openings = new ArrayList<>(byOpening.keySet());
    Collections.shuffle(openings, new Random(1));
    Path base = Workspace.cache().resolve("dictionary-base.fvecs");
    Path queries = Workspace.cache().resolve("dictionary-queries.fvecs");
    if (Files.notExists(base) || Files.notExists(queries)) {
      List<float[]> vectors = embed(openings.subList(0, DOCUMENTS + QUERIES), progress);
      Fvecs.write(base, vectors.subList(0, DOCUMENTS));
      Fvecs.write(queries, vectors.subList(DOCUMENTS, vectors.size()));
    }
    List<String> texts =
        openings.stream().map(opening -> requireNonNull(byOpening.get(opening))).toList();
    return new Corpus(
        texts.subList(0, DOCUMENTS),
        texts.subList(DOCUMENTS, DOCUMENTS + QUERIES),
        Vectors.read(base, queries, Metric.COSINE));
  }

  /** Running text: the dictionaries' definitions and quotations, without their markup. */
  public static String prose() throws IOException {
    return entries().values().stream()
        .limit(PROSE_ENTRIES)
        .map(entry -> MARKUP.matcher(entry).replaceAll(" "))
        .collect(Collectors.joining(" "));
  }

  /** Each entry's text, by its first words. */
  private static Map<String, String> entries() throws IOException {
    Map<String, String> byOpening = new TreeMap<>();
    addEntries("gcide", byOpening);
    addEntries("wn", byOpening);
    return byOpening;
  }

  private static List<float[]> embed(List<String> texts, Progress progress) {
    try (Inference inference =
        new Inference(Workspace.settings(Path.of("")).models().inference())) {
      Embedder embedder = inference.embedder(Settings.DEFAULT_MODEL, progress);
      List<CompletableFuture<float[]>> pending = new ArrayList<>();
      for (String text : texts) {
        pending.add(embedder.embedPassage("benchmark", text));
        progress.update("Embedding dictionary entries", pending.size(), texts.size());
      }
      return pending.stream().map(Futures::await).toList();
    }
  }

  private static void addEntries(String dictionary, Map<String, String> byOpening)
      throws IOException {
    Path index = FOLDER.resolve(dictionary + ".index");
    if (Files.notExists(index)) {
      throw new IOException(
          "the default data needs Debian's dict-gcide and dict-wn; install them, or pass your own"
              + " (see --help)");
    }
    byte[] bytes;
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(FOLDER.resolve(dictionary + ".dict.dz")))) {
      bytes = in.readAllBytes();
    }
    for (String line : new String(Files.readAllBytes(index), UTF_8).lines().toList()) {
      String[] columns = line.split("\t", -1);
      String entry = new String(bytes, number(columns[1]), number(columns[2]), UTF_8);
      List<String> words = List.of(entry.strip().split("\\s+", WORDS_KEPT + 1));
      byOpening.putIfAbsent(first(WORDS_EMBEDDED, words), first(WORDS_KEPT, words));
    }
  }

  private static String first(int count, List<String> words) {
    return String.join(" ", words.subList(0, Math.min(count, words.size())));
  }

  private static int number(String digits) {
    return digits.chars().reduce(0, (value, digit) -> value * 64 + BASE_64.indexOf(digit));
  }
}
