package dev.gannet.runtime;

import dev.gannet.server.http.Drain;
import java.time.Duration;

/** The settings of the HTTP server, checked. */
final class ServerSettings {
  private final Settings settings;

  ServerSettings(Settings settings) {
    this.settings = settings;
  }

  /** A node of a cluster has a load balancer to wait for; a lone one has a person waiting. */
  Drain drain() {
    boolean clustered = settings.given(Setting.DATABASE_URL).isPresent();
    return new Drain(
        Durations.parse(
            Setting.DRAIN_DELAY.key(),
            settings.given(Setting.DRAIN_DELAY).orElse(clustered ? "5s" : "0")),
        clustered ? Duration.ofMinutes(2) : Duration.ofSeconds(10));
  }
}
