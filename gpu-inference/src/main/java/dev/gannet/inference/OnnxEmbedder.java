package dev.gannet.inference;

import dev.gannet.core.Progress;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.inference.hub.HubSettings;
import dev.gannet.inference.hub.ModelHub;
import dev.gannet.inference.model.BertModel;
import dev.gannet.inference.onnx.OnnxEncoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Embeds on the CPU, one text to a core.
 *
 * <p>A passage has enough tokens to fill the matrix products by itself, so nothing is padded and no
 * text can affect another's vector. Waiting queries go before waiting passages. Writers take turns
 * for the few places that passages have, so a large load cannot hold back a small one.
 */
public final class OnnxEmbedder implements Embedder, AutoCloseable {
  private static final int MOST_WAITING_QUERIES = 1024;
  private static final int WAITING_PASSAGES_PER_CORE = 8;

  private final Identity identity;
  private final ModelTokenizer tokenizer;
  private final OnnxEncoder encoder;
  private final ThreadPoolExecutor workers;
  private final Semaphore queryPlaces = new Semaphore(MOST_WAITING_QUERIES);
  private final Semaphore passagePlaces;
  private final AtomicLong arrivals = new AtomicLong();
  private volatile boolean closed;

  private OnnxEmbedder(String name, BertModel model) throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    encoder = new OnnxEncoder(model);
    tokenizer = new ModelTokenizer(model);
    identity = new Identity(name, model.digest(), model.hidden());
    workers = Pools.over("embeddings", cores, new PriorityBlockingQueue<>());
    passagePlaces = new Semaphore(cores * WAITING_PASSAGES_PER_CORE, true);
  }

  /** Loads a model by its Hugging Face name or folder, downloading it if need be. */
  public static OnnxEmbedder load(String model, HubSettings hub, Progress progress) {
    Path folder =
        new ModelHub(hub)
            .locate(model, BertModel.REQUIRED_FILES, BertModel.OPTIONAL_FILES, progress);
    try {
      return new OnnxEmbedder(model, BertModel.read(folder));
    } catch (IOException | LinkageError e) {
      throw ModelHub.unavailable(model, GannetException.reason(e));
    }
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public Tokenizer tokenizer() {
    return tokenizer;
  }

  @Override
  public CompletableFuture<float[]> embedQuery(String text) {
    return queryPlaces.tryAcquire()
        ? submit(text, true)
        : CompletableFuture.failedFuture(GannetException.overloaded("queries"));
  }

  @Override
  public CompletableFuture<float[]> embedPassage(String text) {
    passagePlaces.acquireUninterruptibly();
    return submit(text, false);
  }

  private CompletableFuture<float[]> submit(String text, boolean query) {
    Job job = new Job(text, query);
    try {
      workers.execute(job);
    } catch (GannetException _) {
      // Only a closed pool refuses, and the job then fails at once.
      job.run();
    }
    return job.result;
  }

  /** Waits for the texts being encoded, because their native memory goes with the session. */
  @Override
  public void close() {
    closed = true;
    workers.close();
    encoder.close();
  }

  private final class Job implements Runnable, Comparable<Job> {
    private final CompletableFuture<float[]> result = new CompletableFuture<>();
    private final long arrival = arrivals.getAndIncrement();
    private final String text;
    private final boolean query;

    Job(String text, boolean query) {
      this.text = text;
      this.query = query;
    }

    @Override
    public void run() {
      (query ? queryPlaces : passagePlaces).release();
      try {
        if (closed) {
          throw new GannetException(ErrorCode.MODEL_UNAVAILABLE, "Gannet is shutting down.");
        }
        result.complete(encoder.encode(tokenizer.tokenIds(text)));
      } catch (RuntimeException | Error e) {
        result.completeExceptionally(e);
      }
    }

    @Override
    public int compareTo(Job other) {
      return query != other.query
          ? Boolean.compare(other.query, query)
          : Long.compare(arrival, other.arrival);
    }
  }
}
