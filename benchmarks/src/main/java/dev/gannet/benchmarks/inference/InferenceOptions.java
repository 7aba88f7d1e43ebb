package dev.gannet.benchmarks.inference;

import dev.gannet.benchmarks.data.Dictionary;
import dev.gannet.benchmarks.data.PythonProcess;
import dev.gannet.inference.InferenceSettings;
import dev.gannet.inference.device.Placement;
import dev.gannet.runtime.ModelSettings;
import dev.gannet.runtime.Setting;
import dev.gannet.runtime.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the {@code inference} and {@code gpu} suites run on. */
final class InferenceOptions {
  @Option(
      names = "--text",
      paramLabel = "FILE",
      description =
          "UTF-8 prose to cut queries and passages from (default: Debian's dictionaries).")
  private @Nullable Path text;

  @Option(
      names = "--embedder",
      paramLabel = "MODEL",
      description = "A Hugging Face name or folder (default: Gannet's).")
  String embedder = Settings.DEFAULT_MODEL;

  @Option(names = "--reranker", paramLabel = "MODEL", description = "Likewise.")
  String reranker = ModelSettings.DEFAULT_RERANKER;

  @Option(
      names = "--python",
      paramLabel = "FILE",
      description = "An interpreter that has the peers (default: install them).")
  private @Nullable String python;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "The length of each of the three rounds (default: 2).")
  double seconds = 2;

  Texts texts() throws IOException {
    return Texts.cutFrom(text != null ? Files.readString(text) : Dictionary.prose());
  }

  String python() throws IOException {
    return python != null
        ? python
        : PythonProcess.install("sentence-transformers==6.3.0", "onnxruntime==1.29.0", "onnx");
  }

  /** Gannet's variables for these models. Its cache of query vectors is off. */
  Map<Setting, String> settings(
      InferenceSettings.Library library, Placement.Device device, boolean fast) {
    return Map.of(
        Setting.EMBEDDING_MODEL,
        embedder,
        Setting.RERANK_MODEL,
        reranker,
        Setting.INFERENCE_BACKEND,
        library.name(),
        Setting.DEVICE,
        device.name(),
        Setting.INFERENCE_PRECISION,
        fast ? "fast" : "full",
        Setting.QUERY_CACHE_MB,
        "0");
  }
}
