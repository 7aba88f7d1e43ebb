package dev.gannet.core.catalog;

import dev.gannet.core.document.Content;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Port: documents in the catalog. Every method blocks. */
public interface DocumentCatalog {

  /** A number higher than every ticket before it, on any node. */
  long nextTicket();

  /** The rows of those ids that have one. */
  Map<String, DocumentState> states(String tenant, Collection<String> ids);

  /** The live documents that a source owns. */
  List<DocumentState> statesOfSource(String tenant, String source);

  /** A document's content, unless it was deleted or replaced after {@code version}. */
  Optional<Content> content(String tenant, String id, long version);

  /**
   * Commits all of it or none.
   *
   * @return the active version, or empty if a row that the plan relied on has changed
   */
  OptionalLong publish(Publication publication);
}
