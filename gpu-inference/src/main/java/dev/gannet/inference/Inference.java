package dev.gannet.inference;

import dev.gannet.core.Progress;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.json.Json;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Reranker;
import dev.gannet.inference.batch.Batcher;
import dev.gannet.inference.batch.RetryInHalves;
import dev.gannet.inference.device.Backend;
import dev.gannet.inference.device.Placement;
import dev.gannet.inference.embed.BatchingEmbedder;
import dev.gannet.inference.embed.TextModel;
import dev.gannet.inference.hub.ModelHub;
import dev.gannet.inference.model.ModelCard;
import dev.gannet.inference.model.ModelTokenizer;
import dev.gannet.inference.model.Prefixes;
import dev.gannet.inference.onnx.OnnxBackend;
import dev.gannet.inference.remote.RemoteSettings;
import dev.gannet.inference.remote.RemoteTextModel;
import dev.gannet.inference.torch.TorchBackend;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads models, which share one device and one {@link Batcher} and close with it. */
public final class Inference implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Inference.class);

  private final InferenceSettings settings;
  private final List<Batcher> batchers = new ArrayList<>();
  private final List<LoadedModel> models = new ArrayList<>();
  private @Nullable Placement placement;
  private @Nullable Batcher local;
  private boolean closed;

  /** Loads nothing yet. */
  public Inference(InferenceSettings settings) {
    this.settings = settings;
  }

  /** Chooses the device on first use, and throws if it is not there. */
  public synchronized Placement placement() {
    if (placement == null) {
      Backend backend =
          switch (settings.library()) {
            case ONNX -> new OnnxBackend();
            case PYTORCH -> new TorchBackend();
          };
      placement =
          Placement.choose(backend, settings.device(), settings.fast(), settings.gpuMemoryBytes());
      LOG.atLevel(placement.missesGpu() ? org.slf4j.event.Level.WARN : org.slf4j.event.Level.INFO)
          .log("Models run with {}", placement.explanation());
    }
    return placement;
  }

  /** Loads a model by its Hugging Face name or folder, downloading it if need be. */
  public Embedder embedder(String name, Progress downloads) {
    return load(
        name,
        ModelCard.Task.EMBED,
        downloads,
        model -> embedder(new LocalTextModel(model), model.card().prefixes(), localBatcher()));
  }

  /** Needs no device. */
  public Embedder embedder(RemoteSettings remote, Progress downloads) {
    String named = remote.tokenizer();
    try {
      RemoteTextModel model =
          new RemoteTextModel(
              remote,
              named == null
                  ? null
                  : new ModelTokenizer(
                      ModelCard.findTokenizer(named, new ModelHub(settings.hub()), downloads),
                      false));
      return embedder(
          model,
          Prefixes.of(remote.model(), Json.MAPPER.missingNode()),
          start(RemoteTextModel::newBatcher));
    } catch (IOException | RetryInHalves e) {
      throw ModelHub.unavailable(remote.model(), GannetException.reason(e));
    }
  }

  /** Of the models that run in this process. */
  public Batcher.Counts counts() {
    return localBatcher().counts();
  }

  public Reranker reranker(String name, Progress downloads) {
    return load(
        name, ModelCard.Task.RERANK, downloads, model -> new LocalReranker(model, localBatcher()));
  }

  private Embedder embedder(TextModel<?> model, Prefixes own, Batcher batcher) {
    return new BatchingEmbedder<>(
        model,
        own.overriddenBy(settings.queryPrefix(), settings.passagePrefix()),
        batcher,
        settings.queryCacheBytes());
  }

  @FunctionalInterface
  private interface Use<T> {
    T of(LoadedModel model) throws IOException;
  }

  private <T> T load(String name, ModelCard.Task task, Progress downloads, Use<T> use) {
    Placement where = placement();
    try {
      LoadedModel model =
          new LoadedModel(
              name, ModelCard.find(name, task, new ModelHub(settings.hub()), downloads), where);
      try {
        T loaded = use.of(model);
        keep(model);
        return loaded;
      } catch (IOException | RuntimeException e) {
        model.close();
        throw e;
      }
    } catch (OutOfMemoryError _) {
      throw ModelHub.unavailable(name, "it needs a larger heap, such as JAVA_OPTS=-Xmx8g");
    } catch (IOException | RetryInHalves | LinkageError e) {
      throw ModelHub.unavailable(name, GannetException.reason(e));
    }
  }

  private synchronized Batcher localBatcher() {
    if (local == null) {
      local = start(placement()::newBatcher);
    }
    return local;
  }

  private synchronized Batcher start(Supplier<Batcher> batcher) {
    requireOpen();
    batchers.add(batcher.get());
    return batchers.getLast();
  }

  private synchronized void keep(LoadedModel model) {
    requireOpen();
    models.add(model);
  }

  private void requireOpen() {
    if (closed) {
      throw Batcher.shuttingDown();
    }
  }

  /** Waits for the batches under way, because their native memory goes with the models. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    batchers.forEach(Batcher::close);
    models.forEach(LoadedModel::close);
  }
}
