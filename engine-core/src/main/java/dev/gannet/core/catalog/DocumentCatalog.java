package dev.gannet.core.catalog;

import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Content;
import dev.gannet.core.write.Usage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Port: documents in the catalog. Every method blocks. */
public interface DocumentCatalog {

  /** A number higher than every ticket before it, on any node. */
  long nextTicket();

  /** The rows of those ids that have one. */
  Map<String, DocumentState> states(String tenant, Collection<String> ids);

  /** The first live documents after this id that a source owns. */
  List<DocumentState> statesOfSource(String tenant, String source, String after, int limit);

  Usage usage(String tenant);

  /** The stored bytes of those ids that are live. */
  Map<String, Long> sizes(String tenant, Collection<String> ids);

  long countOfSource(String tenant, String source);

  /** A document's row for comparing with an index. The attributes are null once it is deleted. */
  record Published(String id, long version, @Nullable Attributes attributes) {}

  /** The first rows after this id, in the order of their UTF-8 bytes. */
  List<Published> published(String tenant, String after, int limit);

  /** Logs these documents anew, so that their rows override whatever any segment holds. */
  void reassert(String tenant, Collection<String> ids);

  /** A document's content, unless it was deleted or replaced after {@code version}. */
  Optional<Content> content(String tenant, String id, long version);

  /**
   * Commits all of it or none.
   *
   * @return the active version, or empty if a row that the plan relied on has changed, or the quota
   *     is used up
   */
  OptionalLong publish(Publication publication, Usage quota);
}
