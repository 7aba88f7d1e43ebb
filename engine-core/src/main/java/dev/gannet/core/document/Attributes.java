package dev.gannet.core.document;

import dev.gannet.core.access.Acl;
import dev.gannet.core.io.BinaryInput;
import dev.gannet.core.io.BinaryOutput;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The part of a document that changes without inference or a new segment.
 *
 * @param source the source that owns the document, or null if callers write it directly
 */
public record Attributes(
    Acl acl, Metadata metadata, @Nullable String url, @Nullable String source, Instant updatedAt) {

  public Attributes {
    updatedAt = updatedAt.truncatedTo(ChronoUnit.MILLIS);
  }

  /** Everything but the ACL, which is often long and shared, so is stored apart. */
  public void writeDetailsTo(BinaryOutput out) {
    out.putString(metadata.json());
    out.putString(url);
    out.putString(source);
    out.putLong(updatedAt.toEpochMilli());
  }

  public static Attributes readDetailsFrom(BinaryInput in, Acl acl) {
    Metadata metadata = new Metadata(in.getString());
    String url = in.getNullableString();
    String source = in.getNullableString();
    Instant updatedAt = Instant.ofEpochMilli(in.getLong());
    return new Attributes(acl, metadata, url, source, updatedAt);
  }
}
