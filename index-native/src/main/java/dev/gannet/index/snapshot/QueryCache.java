package dev.gannet.index.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.gannet.core.access.Principals;
import dev.gannet.core.filter.Filter;
import dev.gannet.index.rank.Scope;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** What queries derive from immutable state, such as a reader's bitmap, under one memory budget. */
public final class QueryCache {
  private static final long BUDGET_BYTES =
      Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8);
  private static final int ENTRY_BYTES = 200;
  private static final int PRINCIPAL_BYTES = 16;

  /** The owner is a bare token, so that an entry keeps no closed segment in the heap. */
  private record Key(Object owner, Object first, @Nullable Object second) {}

  private final Cache<Key, Object> entries =
      Caffeine.newBuilder()
          .maximumWeight(BUDGET_BYTES)
          .expireAfterAccess(Duration.ofMinutes(10))
          .executor(Runnable::run)
          .weigher(
              (Key key, Object value) ->
                  ENTRY_BYTES + bytes(key.first()) + bytes(key.second()) + bytes(value))
          .build();

  /** Computes outside the cache's locks, because one value is often made from another. */
  <T> T get(
      Object owner, Object first, @Nullable Object second, Class<T> type, Callable<T> compute) {
    Key key = new Key(owner, first, second);
    Object cached = entries.getIfPresent(key);
    if (cached != null) {
      return type.cast(cached);
    }
    T value = Mapped.read(compute);
    entries.put(key, value);
    return value;
  }

  private static int bytes(@Nullable Object value) {
    return switch (value) {
      case FixedBitSet bits -> bits.length() / Byte.SIZE;
      case Scope scope -> bytes(scope.chunks()) + bytes(scope.nodes());
      case Principals reader -> reader.names().size() * PRINCIPAL_BYTES;
      case Filter filter -> filter.weight();
      case null, default -> 0;
    };
  }
}
