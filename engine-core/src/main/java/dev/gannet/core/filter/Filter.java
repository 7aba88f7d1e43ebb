package dev.gannet.core.filter;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on a chunk's fields, in terms of {@link FieldKeys}. Equal filters are equal values.
 */
public sealed interface Filter {

  /** Whether a chunk with these keys matches. An index answers the same from its postings. */
  boolean matches(List<byte[]> keys);

  /** About how many bytes it holds, for caches that it keys. */
  int weight();

  /** Every child matches; so does an empty list. */
  record And(List<Filter> children) implements Filter {
    @Override
    public boolean matches(List<byte[]> keys) {
      return children.stream().allMatch(child -> child.matches(keys));
    }

    @Override
    public int weight() {
      return children.stream().mapToInt(Filter::weight).sum();
    }
  }

  /** Some child matches. */
  record Or(List<Filter> children) implements Filter {
    @Override
    public boolean matches(List<byte[]> keys) {
      return children.stream().anyMatch(child -> child.matches(keys));
    }

    @Override
    public int weight() {
      return children.stream().mapToInt(Filter::weight).sum();
    }
  }

  /** The child does not match, which includes a missing field. */
  record Not(Filter child) implements Filter {
    @Override
    public boolean matches(List<byte[]> keys) {
      return !child.matches(keys);
    }

    @Override
    public int weight() {
      return child.weight();
    }
  }

  /** Some key is at least {@code from} and below {@code to}, as unsigned bytes. */
  record KeyRange(byte[] from, byte[] to) implements Filter {
    private static final int OBJECT_BYTES = 64;

    public KeyRange intersect(KeyRange other) {
      return new KeyRange(
          Arrays.compareUnsigned(from, other.from) >= 0 ? from : other.from,
          Arrays.compareUnsigned(to, other.to) <= 0 ? to : other.to);
    }

    @Override
    public boolean matches(List<byte[]> keys) {
      return keys.stream()
          .anyMatch(
              key -> Arrays.compareUnsigned(key, from) >= 0 && Arrays.compareUnsigned(key, to) < 0);
    }

    @Override
    public int weight() {
      return OBJECT_BYTES + from.length + to.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof KeyRange that
          && Arrays.equals(from, that.from)
          && Arrays.equals(to, that.to);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(from) + Arrays.hashCode(to);
    }
  }
}
