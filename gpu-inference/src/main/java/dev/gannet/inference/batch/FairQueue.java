package dev.gannet.inference.batch;

import dev.gannet.inference.batch.Request.Input;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The inputs that wait in one lane, in an order that gives each tenant an equal share of tokens.
 * Not safe for concurrent use.
 *
 * <p>An input is tagged with the count of tokens at which it would finish if its tenant had the
 * model to itself from now on, and the lowest tag goes first (self-clocked fair queueing, Golestani
 * 1994).
 */
final class FairQueue {
  /** Bounds the search for inputs of a fitting length, and how far one can jump the queue. */
  private static final int MOST_SKIPPED = 256;

  private record Waiting(Input<?> input, String tenant, long tag, long arrival) {}

  private final TreeSet<Waiting> waiting =
      new TreeSet<>(Comparator.comparingLong(Waiting::tag).thenComparingLong(Waiting::arrival));
  private final Map<String, Waiting> lastOfTenant = new HashMap<>();
  private long now;
  private long arrivals;

  void add(String tenant, Input<?> input) {
    Waiting last = lastOfTenant.get(tenant);
    if (last != null && last.input().isAbandoned()) {
      last = forgetAbandoned(tenant);
    }
    Waiting added =
        new Waiting(
            input,
            tenant,
            Math.max(now, last == null ? now : last.tag()) + input.length(),
            arrivals++);
    lastOfTenant.put(tenant, added);
    waiting.add(added);
  }

  /**
   * So that a retry does not queue behind the work that it replaces. Returns the tenant's last live
   * input.
   */
  private @Nullable Waiting forgetAbandoned(String tenant) {
    waiting.removeIf(next -> next.tenant().equals(tenant) && next.input().isAbandoned());
    return waiting.reversed().stream()
        .filter(next -> next.tenant().equals(tenant))
        .findFirst()
        .orElse(null);
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** The input whose turn it is and those that fit beside it; none if all were abandoned. */
  List<Input<?>> nextBatch() {
    List<Input<?>> batch = new ArrayList<>();
    int shortest = Integer.MAX_VALUE;
    int longest = 0;
    int skipped = 0;
    for (Iterator<Waiting> line = waiting.iterator(); line.hasNext() && skipped < MOST_SKIPPED; ) {
      Waiting next = line.next();
      Input<?> input = next.input();
      if (!input.isAbandoned()) {
        int least = Math.min(shortest, input.length());
        int most = Math.max(longest, input.length());
        if (batch.isEmpty()) {
          now = Math.max(now, next.tag());
        } else if (!input.model().equals(batch.getFirst().model())
            || !input.model().batching().allows(batch.size() + 1, least, most)) {
          skipped++;
          continue;
        }
        batch.add(input);
        shortest = least;
        longest = most;
      }
      line.remove();
      lastOfTenant.computeIfPresent(
          next.tenant(), (_, last) -> last.arrival() == next.arrival() ? null : last);
    }
    return batch;
  }
}
