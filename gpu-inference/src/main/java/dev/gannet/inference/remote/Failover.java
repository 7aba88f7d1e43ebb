package dev.gannet.inference.remote;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.batch.RetryInHalves;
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
  private static final int TRIES_OF_A_BATCH = 3;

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
    String trouble;

    Standing(Provider provider) {
      this.provider = provider;
      trouble = provider + " was not tried in time";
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

  /** Blocks, and gives up once no provider could be tried before the deadline. */
  float[][] embed(List<String> texts, Instant deadline) {
    int ownFailures = 0;
    while (true) {
      Standing next = awaitProvider(deadline);
      try {
        int dimensions = next.dimensions;
        if (dimensions == 0) {
          dimensions = verify(next, deadline);
        }
        try {
          float[][] vectors = next.provider.embed(texts, timeout(deadline));
          if (vectors[0].length != dimensions) {
            throw new Provider.Outage(next.provider + " changed its number of dimensions", null);
          }
          succeeded(next);
          return vectors;
        } catch (Provider.Outage outage) {
          if (outage.status != 403 && outage.status != 500) {
            throw outage;
          }
          // Servers and firewalls also answer so for a text that they dislike, which must not stop
          // others.
          verify(next, deadline);
          if (++ownFailures == TRIES_OF_A_BATCH) {
            throw Provider.refusal(
                GannetException.reason(outage) + " to it, and takes other texts.");
          }
        }
      } catch (Provider.Outage outage) {
        failed(next, outage);
      }
    }
  }

  /** Leaves time for each provider. */
  private Duration timeout(Instant deadline) {
    return Duration.between(clock.instant(), deadline).dividedBy(providers.size()).plusSeconds(1);
  }

  /**
   * Returns its dimensions. It runs again after each outage, since a provider may come back with
   * another model.
   */
  private int verify(Standing standing, Instant deadline) throws Provider.Outage {
    if (!fingerprint.isKnown() && !standing.equals(providers.getFirst())) {
      throw new Provider.Outage(
          standing.provider + " cannot be compared with a provider that has never answered",
          Duration.ZERO);
    }
    float[] vector;
    try {
      vector = standing.provider.embed(List.of(Fingerprint.TEXT), timeout(deadline))[0];
    } catch (RetryInHalves _) {
      throw new Provider.Outage(standing.provider + " refuses a plain sentence", null);
    }
    if (!fingerprint.matches(vector)) {
      throw new Provider.Outage(
          standing.provider + " serves another model than the one in " + fingerprint, null);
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
                      .collect(Collectors.joining("; "))
                  + ". Check its URL, key, model name and rate limit.");
        }
      }
      sleep.accept(Duration.between(now, soonest).plusMillis(1));
    }
  }

  private synchronized void succeeded(Standing standing) {
    standing.failures = 0;
    standing.trouble = standing.provider + " is behind with its answers";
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
    if (outage.status != 429) {
      standing.dimensions = 0;
    }
  }
}
