package dev.gannet.benchmarks.inference;

import dev.gannet.benchmarks.data.PythonProcess;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.http.Load;
import dev.gannet.core.json.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import tools.jackson.databind.JsonNode;

/**
 * A Python library, which times itself; {@code inference_peer.py} has the protocol. It serves no
 * concurrent callers, so in their place it gets many texts at once, at its best batch size.
 */
final class InferencePeer implements Contender {
  private static final int FEWEST_PER_CALL = 64;

  private final String name;
  private final PythonProcess process;
  private final String version;
  private final List<Integer> batchSizes;
  private final int batchesPerCall;
  private final Map<String, Integer> bestBatches = new HashMap<>();

  InferencePeer(
      String name, boolean gpu, InferenceOptions options, Texts texts, Workspace workspace)
      throws IOException {
    this.name = name;
    batchSizes = gpu ? List.of(64, 128, 256, 512, 1024, 2048) : List.of(1, 4, 16, 32);
    batchesPerCall = gpu ? 4 : 2;
    Path file =
        Files.write(
            workspace.folder().resolve("texts.json"),
            Json.MAPPER.writeValueAsBytes(
                Map.of("queries", texts.queries(), "passages", texts.passages())));
    process =
        new PythonProcess(
            options.python(),
            "inference_peer.py",
            List.of(
                name, gpu ? "cuda" : "cpu", options.embedder, options.reranker, file.toString()),
            workspace);
    version = process.readLine();
  }

  @Override
  public String name() {
    return name;
  }

  String version() {
    return version;
  }

  @Override
  public Load time(Work work, int callers, int texts, double seconds) throws IOException {
    return timeBatches(work, callers, texts, bestBatch(work, callers, texts), seconds);
  }

  int bestBatch(Work work, int callers, int texts) throws IOException {
    if (callers == 1 && texts == 1) {
      return 1;
    }
    String key = work + (callers == 1 ? " alone" : "");
    Integer best = bestBatches.get(key);
    if (best == null) {
      best = 1;
      double bestRate = 0;
      timeBatches(work, 1, texts, 1, 0.3);
      for (int batch : batchSizes) {

        double rate = timeBatches(work, callers, texts, batch, 0.7).perSecond();
        best = rate > bestRate ? batch : best;
        bestRate = Math.max(rate, bestRate);
      }
      bestBatches.put(key, best);
    }
    return best;
  }

  private Load timeBatches(Work work, int callers, int texts, int batch, double seconds)
      throws IOException {
    int perCall = callers == 1 ? texts : Math.max(FEWEST_PER_CALL, batchesPerCall * batch);
    JsonNode answer =
        ask(
            Map.of(
                "do",
                "time",
                "work",
                work,
                "per_call",
                perCall,
                "batch",
                batch,
                "seconds",
                seconds));
    Histogram nanos = Load.histogram();
    answer.path("nanos").forEach(call -> nanos.recordValue(call.asLong()));
    return new Load(answer.path("done").asDouble() / answer.path("seconds").asDouble(), nanos);
  }

  List<float[]> results(Work work, int count) throws IOException {
    return List.of(
        Json.MAPPER.convertValue(
            ask(Map.of("do", "results", "work", work, "count", count)), float[][].class));
  }

  /** Takes all of the GPU's memory but about this much, until the result is closed. */
  Closeable fillGpu(long leaveBytes) throws IOException {
    ask(Map.of("do", "fill", "leave", leaveBytes));
    return () -> ask(Map.of("do", "free"));
  }

  private JsonNode ask(Map<String, Object> request) throws IOException {
    return Json.MAPPER.readTree(process.ask(Json.MAPPER.writeValueAsString(request)));
  }
}
