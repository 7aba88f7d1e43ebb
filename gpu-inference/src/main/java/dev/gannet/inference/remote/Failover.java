package dev.gannet.inference.remote;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Sends each batch to the first provider that is not resting.
 *
 * <p>A provider that fails rests for as long as it asks, plus a random share of a wait that doubles
 * with each failure in a row. All workers honour that rest, so a rate limit slows them together.
 */
final class Failover {
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
  private static final int MOST_DOUBLINGS = 7;

  /** After a wrong key or model, which only a person can mend. */
  private static final Duration AFTER_A_REFUSAL = Duration.ofSeconds(10);

  private final List<Standing> providers;
  private final Fingerprint fingerprint;
  private final InstantSource clock;
  private final Consumer<Duration> sleep;

  /** What is known of a provider. Its mutable fields are guarded by the failover's lock. */
  private static final class Standing {
    final Provider provider;
    volatile int dimensions;
    Instant restsUntil = Instant.MIN;
    int failures;
    boolean refused;
    String trouble = "";

    Standing(Provider provider) {
      this.provider = provider;
    }
  }

  Failover(
      List<Provider> providers,
      Fingerprint fingerprint,
      InstantSource clock,
      Consumer<Duration> sleep) {
    this.providers = providers.stream().map(Standing::new).toList();
    this.fingerprint = fingerprint;
    this.clock = clock;
    this.sleep = sleep;
  }

  /** Blocks, and gives up once no provider could be tried within {@code patience}. */
  float[][] embed(List<String> texts, Duration patience) {
    Instant deadline = clock.instant().plus(patience);
    Duration timeout = patience.dividedBy(providers.size() + 1);
    while (true) {
      Standing next = awaitProvider(deadline);
      try {
        int dimensions = verifiedDimensions(next, timeout);
        float[][] vectors = next.provider.embed(texts, timeout);
        if (vectors[0].length != dimensions) {
          throw new Provider.Outage(next.provider + " changed its number of dimensions", null);
        }
        succeeded(next);
        return vectors;
      } catch (Provider.Outage outage) {
        failed(next, outage);
      }
    }
  }

  /** Checks the model again after each outage, since a provider may come back with another. */
  private int verifiedDimensions(Standing standing, Duration timeout) throws Provider.Outage {
    int known = standing.dimensions;
    if (known > 0) {
      return known;
    }
    if (!fingerprint.isKnown() && !standing.equals(providers.getFirst())) {
      throw new Provider.Outage(
          standing.provider + " cannot be compared with a provider that has never answered",
          Duration.ZERO);
    }
    float[] vector = standing.provider.embed(List.of(Fingerprint.TEXT), timeout)[0];
    if (!fingerprint.matches(vector)) {
      throw new Provider.Outage(
          standing.provider + " serves another model than the one in " + fingerprint.file(), null);
    }
    standing.dimensions = vector.length;
    return vector.length;
  }

  private Standing awaitProvider(Instant deadline) {
    while (true) {
      Instant now = clock.instant();
      Instant soonest = Instant.MAX;
      synchronized (this) {
        for (Standing standing : providers) {
          if (!standing.restsUntil.isAfter(now) && now.isBefore(deadline)) {
            return standing;
          } else if (!standing.refused && standing.restsUntil.isBefore(soonest)) {
            soonest = standing.restsUntil;
          }
        }
        if (!soonest.isBefore(deadline) || !now.isBefore(deadline)) {
          throw new GannetException(
              ErrorCode.MODEL_UNAVAILABLE,
              "No embedding provider can answer: "
                  + providers.stream()
                      .map(standing -> standing.trouble)
                      .filter(trouble -> !trouble.isEmpty())
                      .collect(Collectors.joining("; "))
                  + ". Check its URL, key, model name and rate limit.");
        }
      }
      sleep.accept(Duration.between(now, soonest).plusMillis(1));
    }
  }

  private synchronized void succeeded(Standing standing) {
    standing.failures = 0;
  }

  private synchronized void failed(Standing standing, Provider.Outage outage) {
    Instant now = clock.instant();
    standing.trouble = GannetException.reason(outage);
    if (standing.restsUntil.isAfter(now)) {
      // Another worker met the same outage, which counts once.
      return;
    }
    Duration asked = outage.retryAfter;
    long backoff = FIRST_BACKOFF.toMillis() << Math.min(MOST_DOUBLINGS, standing.failures++);
    standing.refused = asked == null;
    standing.restsUntil =
        now.plus(
            asked == null
                ? AFTER_A_REFUSAL
                : asked.plusMillis(ThreadLocalRandom.current().nextLong(backoff / 2, backoff)));
    if (!outage.throttled) {
      standing.dimensions = 0;
    }
  }
}
