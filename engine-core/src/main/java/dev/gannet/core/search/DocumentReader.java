package dev.gannet.core.search;

import dev.gannet.core.access.AccessExplanation;
import dev.gannet.core.access.Principals;
import dev.gannet.core.catalog.DocumentCatalog;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.document.Content;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.index.SearchIndex;
import dev.gannet.core.tenant.Tenants;
import java.util.List;
import java.util.Optional;

/** Reads and lists the documents that a reader may see. Every method blocks. */
public final class DocumentReader {

  /** A document with its parsed text. */
  public record Document(IndexSnapshot.Summary summary, String text) {}

  /** One page of a listing. */
  public record Page(long version, List<IndexSnapshot.Summary> documents, boolean hasMore) {}

  private static final int MOST_ATTEMPTS = 20;

  private final Tenants tenants;
  private final SearchIndex index;
  private final DocumentCatalog catalog;

  public DocumentReader(Tenants tenants, SearchIndex index, DocumentCatalog catalog) {
    this.tenants = tenants;
    this.index = index;
    this.catalog = catalog;
  }

  /** The one answer for a document that is absent and for one that is hidden. */
  public static GannetException notFound(String id) {
    return new GannetException(
        ErrorCode.NOT_FOUND, "There is no document `" + id + "` that this token may read.");
  }

  public Document get(String tenant, Principals reader, String id) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      try (IndexSnapshot snapshot = lease(tenant)) {
        IndexSnapshot.Summary summary = snapshot.find(reader, id).orElseThrow(() -> notFound(id));
        // Text newer than the snapshot may come with an ACL that was not checked.
        Optional<Content> content = catalog.content(tenant, id, snapshot.head().version());
        if (content.isPresent()) {
          return new Document(summary, content.get().text());
        }
      }
    }
    throw GannetException.overloaded("writes to this document");
  }

  public Page list(String tenant, Principals reader, String after, int limit) {
    try (IndexSnapshot snapshot = lease(tenant)) {
      List<IndexSnapshot.Summary> found = snapshot.list(reader, after, limit + 1);
      return new Page(
          snapshot.head().version(),
          found.subList(0, Math.min(limit, found.size())),
          found.size() > limit);
    }
  }

  /** For admins alone: it shows the ACL of a document that they may not be able to read. */
  public AccessExplanation explain(String tenant, Principals reader, String id) {
    try (IndexSnapshot snapshot = lease(tenant)) {
      return snapshot
          .explain(reader, id)
          .orElseThrow(
              () ->
                  new GannetException(
                      ErrorCode.NOT_FOUND, "There is no document `" + id + "` in this tenant."));
    }
  }

  private IndexSnapshot lease(String tenant) {
    return Futures.await(index.lease(tenants.head(tenant)));
  }
}
