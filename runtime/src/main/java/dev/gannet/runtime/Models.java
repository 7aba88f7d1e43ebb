package dev.gannet.runtime;

import dev.gannet.core.Progress;
import dev.gannet.core.catalog.ObjectStore;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Reranker;
import dev.gannet.inference.Inference;
import dev.gannet.inference.InferenceSettings;
import dev.gannet.inference.Lazy;
import dev.gannet.inference.device.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The configured models, each loaded on first use. */
public final class Models implements AutoCloseable {
  private final Settings settings;
  private final @Nullable ObjectStore objects;
  private final Inference inference;
  private final Lazy<Embedder> embedder;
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
    embedder = new Lazy<>(() -> loadEmbedder(downloads));
    reranker =
        new Lazy<>(
            () ->
                inference.reranker(
                    settings.models().reranker().orElseThrow(() -> turnedOff(Setting.RERANK_MODEL)),
                    downloads));
  }

  private Embedder loadEmbedder(Progress downloads) {
    String name = settings.embeddingModel().orElseThrow(() -> turnedOff(Setting.EMBEDDING_MODEL));
    return settings
        .models()
        .remote()
        .map(remote -> objects == null ? remote : remote.keptIn(objects))
        .map(remote -> inference.embedder(remote, downloads))
        .orElseGet(() -> inference.embedder(name, downloads));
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
    return embedder.get();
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
