package dev.gannet.core.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Content;
import dev.gannet.core.document.DocumentParser;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.Digests;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One requested change to one document. */
public sealed interface Write {

  String id();

  /** The caller's own rising number for the document, if it keeps one. */
  @Nullable Long sourceVersion();

  /**
   * A document's content, produced only if its hash shows that it changed.
   *
   * @param stamp the source's cheap sign of this content
   * @param modifiedAt when the source says that it changed
   * @param passages those that were made beforehand, for some of the tenant's indexes
   * @param forced whether it replaces content of the same hash
   */
  record Body(
      String hash,
      Supplier<Content> content,
      @Nullable String stamp,
      @Nullable Instant modifiedAt,
      List<Passages> passages,
      boolean forced) {
    public static Body of(Content content) {
      return new Body(
          Digests.sha256(content.toBytes()), () -> content, null, null, List.of(), false);
    }

    public static Body ofFile(
        DocumentParser parser,
        String fileName,
        byte[] bytes,
        @Nullable String stamp,
        @Nullable Instant modifiedAt) {
      return new Body(
          hashOfFile(fileName, bytes),
          () -> parser.parse(fileName, bytes),
          stamp,
          modifiedAt,
          List.of(),
          false);
    }

    /** The name counts too, because it chooses the format and may become the title. */
    public static String hashOfFile(String fileName, byte[] bytes) {
      return Digests.sha256((fileName + "\n").getBytes(UTF_8), bytes);
    }
  }

  /** Creates or replaces a document. A null ACL or metadata keeps what the document has. */
  record Put(
      String id,
      Body body,
      @Nullable Acl acl,
      @Nullable Metadata metadata,
      @Nullable String url,
      @Nullable Long sourceVersion)
      implements Write {}

  /** Replaces the ACL, the metadata or both. */
  record Patch(
      String id, @Nullable Acl acl, @Nullable Metadata metadata, @Nullable Long sourceVersion)
      implements Write {}

  /** Deletes a document, and refuses older writes to it even if it never existed. */
  record Delete(String id, @Nullable Long sourceVersion) implements Write {}

  /** Input that could not be read. It keeps its place among the results. */
  record Unreadable(String id, GannetException cause) implements Write {
    @Override
    public @Nullable Long sourceVersion() {
      return null;
    }
  }
}
