package dev.gannet.runtime;

import dev.gannet.core.Progress;
import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.EmbedderSource;
import dev.gannet.core.model.Reranker;
import dev.gannet.inference.Inference;
import dev.gannet.inference.InferenceSettings;
import dev.gannet.inference.Lazy;
import dev.gannet.inference.device.Placement;
import dev.gannet.inference.remote.RemoteSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The configured models, and any that a reindex chose for a tenant, each loaded on first use. */
public final class Models implements EmbedderSource, AutoCloseable {
  /** Starts the source of a model that the configured provider serves. */
  private static final String REMOTE = "remote:";

  private final Settings settings;
  private final @Nullable ObjectStore objects;
  private final Inference inference;
  private final Progress downloads;
  private final Map<String, Lazy<Embedder>> embedders = new ConcurrentHashMap<>();
  private final String configuredSource;
  private final Lazy<Reranker> reranker;

  /** Throws at once if the settings demand a GPU that is not there. */
  public Models(Settings settings, Progress downloads) {
    this(settings, null, downloads);
  }

  /** {@code objects} keeps what identifies a remote model. Without it, nothing is written. */
  Models(Settings settings, @Nullable ObjectStore objects, Progress downloads) {
    this.settings = settings;
    this.objects = objects;
    InferenceSettings wanted = settings.models().inference();
    inference = new Inference(wanted);
    if (wanted.device() == Placement.Device.CUDA) {
      inference.placement();
    }
    this.downloads = downloads;
    configuredSource =
        settings
            .embeddingModel()
            .map(name -> settings.models().remote().isPresent() ? REMOTE + name : name)
            .orElse("");
    reranker =
        new Lazy<>(
            () ->
                inference.reranker(
                    settings.models().reranker().orElseThrow(() -> turnedOff(Setting.RERANK_MODEL)),
                    downloads));
  }

  private Embedder loadEmbedder(String source) {
    if (source.isEmpty()) {
      throw turnedOff(Setting.EMBEDDING_MODEL);
    }
    if (!source.startsWith(REMOTE)) {
      return inference.embedder(source, downloads);
    }
    RemoteSettings remote =
        settings
            .models()
            .remote()
            .orElseThrow(
                () ->
                    new GannetException(
                        ErrorCode.MODEL_MISMATCH,
                        "The model `" + source + "` needs GANNET_EMBEDDING_URL."))
            .withModel(source.substring(REMOTE.length()));
    return inference.embedder(objects == null ? remote : remote.keptIn(objects), downloads);
  }

  private static GannetException turnedOff(Setting model) {
    return new GannetException(
        ErrorCode.MODEL_MISMATCH,
        model == Setting.RERANK_MODEL
            ? "This process runs no reranker, because GANNET_RERANK_MODEL is `none`."
            : "This process runs no embedding model, because GANNET_EMBEDDING_MODEL is `none`."
                + " Bring vectors, or name a model.");
  }

  public CompletableFuture<Embedder> embedder() {
    return named(configuredSource);
  }

  @Override
  public CompletableFuture<Embedder> get() {
    return embedder();
  }

  @Override
  public CompletableFuture<Embedder> named(String source) {
    Lazy<Embedder> known = embedders.get(source);
    return (known != null
            ? known
            : embedders.computeIfAbsent(source, _ -> new Lazy<>(() -> loadEmbedder(source))))
        .get();
  }

  String configuredSource() {
    return configuredSource;
  }

  public CompletableFuture<Reranker> reranker() {
    return reranker.get();
  }

  public Inference inference() {
    return inference;
  }

  /** Starts loading the embedder, and the reranker if one was named: most searches need none. */
  CompletableFuture<?> warmUp() {
    List<CompletableFuture<?>> loading = new ArrayList<>();
    settings.embeddingModel().ifPresent(_ -> loading.add(embedder()));
    if (settings.given(Setting.RERANK_MODEL).isPresent()
        && settings.models().reranker().isPresent()) {
      loading.add(reranker());
    }
    return CompletableFuture.allOf(loading.toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public void close() {
    inference.close();
  }
}
