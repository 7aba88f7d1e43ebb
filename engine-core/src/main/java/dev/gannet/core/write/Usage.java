package dev.gannet.core.write;

/**
 * A number of documents and the bytes of their stored content: what a tenant has, gains or may
 * have.
 */
public record Usage(long documents, long bytes) {
  public static final Usage NONE = new Usage(0, 0);
  public static final Usage UNLIMITED = new Usage(Long.MAX_VALUE, Long.MAX_VALUE);

  public Usage plus(Usage other) {
    return new Usage(documents + other.documents, bytes + other.bytes);
  }

  public Usage minus(Usage other) {
    return new Usage(documents - other.documents, bytes - other.bytes);
  }

  /** Whether this quota lets a change end at {@code total}. What does not grow always passes. */
  public boolean admits(Usage growth, Usage total) {
    return (growth.documents <= 0 || total.documents <= documents)
        && (growth.bytes <= 0 || total.bytes <= bytes);
  }
}
