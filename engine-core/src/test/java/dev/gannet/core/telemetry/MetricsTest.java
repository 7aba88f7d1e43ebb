package dev.gannet.core.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MetricsTest {
  @BeforeAll
  static void start() {
    Metrics.start();
  }

  @Test
  void eachKindIsScrapedUnderTheNameItWasGiven() {
    new Counter("test_runs_total", "Runs.", "outcome").add(0, "failed");
    new Gauge("test_paused", "Paused.", "id").set(1, "a");
    new Histogram("test_wait_seconds", "Waits.", Histogram.Scale.JOB)
        .record(Duration.ofMillis(700));

    assertThat(Metrics.scrape().lines())
        .contains(
            "test_runs_total{outcome=\"failed\"} 0.0", "test_paused{id=\"a\"} 1.0",
            "test_wait_seconds_bucket{le=\"0.5\"} 0", "test_wait_seconds_bucket{le=\"1.0\"} 1");
  }

  @Test
  void aRemovedSeriesIsGoneUntilItIsSetAgain() {
    Gauge gauge = new Gauge("test_depth", "Depth.", "id");
    gauge.set(1, "a");
    gauge.set(2, "b");

    gauge.removeIf(labels -> labels.contains("a"));
    assertThat(Metrics.scrape())
        .doesNotContain("test_depth{id=\"a\"}")
        .contains("test_depth{id=\"b\"} 2.0");

    gauge.set(3, "a");
    assertThat(Metrics.scrape()).contains("test_depth{id=\"a\"} 3.0");
  }
}
