package dev.gannet.inference.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.io.Digests;
import dev.gannet.core.model.Embedder;
import dev.gannet.core.model.Tokenizer;
import dev.gannet.inference.batch.BatchModel;
import dev.gannet.inference.batch.Batcher;
import dev.gannet.inference.batch.Batching;
import dev.gannet.inference.batch.Lane;
import dev.gannet.inference.embed.TextModel;
import dev.gannet.inference.model.ModelTokenizer;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An embedding model that runs elsewhere. */
public final class RemoteTextModel implements TextModel<RemoteTextModel.Text> {
  /** Calls in flight for queries, and as many again for passages. */
  private static final int CONNECTIONS = 8;

  /** Within the defaults of OpenAI and of text-embeddings-inference. */
  private static final Batching BATCHING = new Batching(16 << 10, 32, Double.POSITIVE_INFINITY);

  private static final Duration QUERY_PATIENCE = Duration.ofSeconds(15);
  private static final Duration PASSAGE_PATIENCE = Duration.ofMinutes(5);
  private static final int SPECIAL_TOKENS = 4;

  /** More tokens than common tokenizers find in prose: three letters, or any other character. */
  private static final Pattern ESTIMATED_TOKEN = Pattern.compile("[A-Za-z]{1,3}|\\S");

  private final Tokenizer tokenizer;
  private final Embedder.Identity identity;
  private final Runner urgent;
  private final Runner patient;

  /** A text that fits the model. */
  public record Text(String text, int tokens, Instant queuedAt) {}

  /** Someone waits for a query, so its time in the queue counts. */
  private record Runner(Failover providers, boolean urgent) implements BatchModel<Text> {
    @Override
    public Batching batching() {
      return BATCHING;
    }

    @Override
    public int length(Text input) {
      return input.tokens();
    }

    @Override
    public float[][] run(int worker, List<Text> batch) {
      Instant deadline =
          urgent
              ? batch.stream()
                  .map(Text::queuedAt)
                  .max(Instant::compareTo)
                  .orElseThrow()
                  .plus(QUERY_PATIENCE)
              : Instant.now().plus(PASSAGE_PATIENCE);
      return providers.embed(batch.stream().map(Text::text).toList(), deadline);
    }
  }

  /** Asks a provider for one vector, to learn the model's dimensions. */
  public RemoteTextModel(RemoteSettings settings, @Nullable ModelTokenizer exact) {
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    // Apart, so that queries do not sit out a rate limit that passages ran into.
    Supplier<Failover> providers =
        () ->
            new Failover(
                settings.providers().stream()
                    .map(address -> new Provider(http, address, settings.model()))
                    .toList(),
                new Fingerprint(settings),
                InstantSource.system(),
                Futures::pause);
    urgent = new Runner(providers.get(), true);
    patient = new Runner(providers.get(), false);
    tokenizer =
        Tokenizer.of(
            settings.maxTokens() - SPECIAL_TOKENS,
            exact != null
                ? exact::starts
                : text ->
                    ESTIMATED_TOKEN.matcher(text).results().mapToInt(MatchResult::start).toArray());
    identity =
        new Embedder.Identity(
            settings.model(),
            Digests.sha256(("remote " + settings.model()).getBytes(UTF_8)),
            urgent.run(0, List.of(new Text(Fingerprint.TEXT, 1, Instant.now())))[0].length);
  }

  public static Batcher newBatcher() {
    return new Batcher(CONNECTIONS, BATCHING.tokens(), false);
  }

  @Override
  public Embedder.Identity identity() {
    return identity;
  }

  @Override
  public Tokenizer tokenizer() {
    return tokenizer;
  }

  @Override
  public Read<Text> read(String text) {
    int[] starts = tokenizer.tokenStarts(text);
    int limit = tokenizer.tokenLimit();
    return starts.length <= limit
        ? new Read<>(new Text(text, Math.max(1, starts.length), Instant.now()), true)
        : new Read<>(new Text(text.substring(0, starts[limit]), limit, Instant.now()), false);
  }

  @Override
  public BatchModel<Text> runner(Lane lane) {
    return lane == Lane.QUERY ? urgent : patient;
  }

  @Override
  public float[] vector(float[] row) {
    return row;
  }
}
