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
  RERANK_MODEL,
  DEVICE,
  INFERENCE_BACKEND,
  INFERENCE_PRECISION,
  GPU_MEMORY_MB,
  QUERY_CACHE_MB,
  QUERY_PREFIX,
  PASSAGE_PREFIX,
  EMBEDDING_URL,
  EMBEDDING_API_KEY,
  EMBEDDING_FALLBACK_URL,
  EMBEDDING_FALLBACK_API_KEY,
  EMBEDDING_MAX_TOKENS,
  EMBEDDING_TOKENIZER,
  MAX_STALENESS,
  EDGE_MEMORY_MB;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String variable() {
    return "GANNET_" + name();
  }
}
