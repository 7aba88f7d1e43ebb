package dev.gannet.runtime;

import java.util.Locale;

/**
 * Every setting. Its YAML key is its name in lower case, and its variable is that name after {@code
 * GANNET_}.
 */
public enum Setting {
  DATABASE_URL,
  OBJECT_STORE,
  EMBEDDING_MODEL,
  MAX_STALENESS,
  EDGE_MEMORY_MB;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String variable() {
    return "GANNET_" + name();
  }
}
