package dev.gannet.server.http;

import static dev.gannet.server.http.RateLimits.Rate.READS;
import static dev.gannet.server.http.RateLimits.Rate.WRITES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RateLimitsTest {
  private final AtomicLong now = new AtomicLong();
  private final RateLimits limits = new RateLimits(10, 2, now::get);

  /** How many of a hundred calls get through. */
  private static int admitted(RateLimits limits, RateLimits.Rate rate, String tenant) {
    for (int calls = 0; calls < 100; calls++) {
      try {
        Consumer<String> meter = limits.meter(rate);
        meter.accept(tenant);
        meter.accept(tenant);
      } catch (GannetException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.RATE_LIMITED);
        return calls;
      }
    }
    return 100;
  }

  @Test
  void eachTenantHasItsOwnReadsAndWrites() {
    for (String tenant : List.of("a", "b")) {
      assertThat(admitted(limits, READS, tenant)).isEqualTo(10);
      assertThat(admitted(limits, WRITES, tenant)).isEqualTo(2);
    }
  }

  @Test
  void callsComeBackSteadilyAndAtMostASecondsWorthIsSaved() {
    assertThat(admitted(limits, READS, "a")).isEqualTo(10);
    now.addAndGet(Duration.ofMillis(300).toNanos());
    assertThat(admitted(limits, READS, "a")).isEqualTo(3);
    now.addAndGet(Duration.ofSeconds(30).toNanos());
    assertThat(admitted(limits, READS, "a")).isEqualTo(10);
  }

  @Test
  void aRateOfZeroIsNoLimit() {
    assertThat(admitted(new RateLimits(0, 2, now::get), READS, "a")).isEqualTo(100);
  }
}
