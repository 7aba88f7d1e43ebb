package dev.gannet.runtime;

import dev.gannet.core.access.Role;
import dev.gannet.server.auth.LocalTokens;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Issues a token from a data folder's key, without starting the engine. */
public final class Tokens {
  private Tokens() {}

  public static String issue(
      Settings settings,
      List<String> tenants,
      Role role,
      @Nullable String subject,
      List<String> groups,
      boolean delegate,
      Duration lifetime) {
    String key = DataFolder.open(settings.dataFolder()).tokenKey();
    Vertx vertx = EventLoops.create();
    try {
      return new LocalTokens(vertx, key, InstantSource.system())
          .issue(new LocalTokens.Grant(tenants, role, subject, groups, delegate), lifetime);
    } finally {
      vertx.close();
    }
  }
}
