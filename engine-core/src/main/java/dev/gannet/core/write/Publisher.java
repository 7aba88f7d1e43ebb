package dev.gannet.core.write;

import dev.gannet.core.catalog.DocumentCatalog;
import dev.gannet.core.catalog.Publication;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.index.SearchIndex;
import dev.gannet.core.tenant.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** Stages and commits one tenant's proposals on this node. Every method blocks. */
final class Publisher {
  private final DocumentCatalog catalog;
  private final SearchIndex index;
  private final Usage quota;
  private final ReentrantReadWriteLock turn = new ReentrantReadWriteLock();

  // Apart, so that a revocation or a deletion never waits for a segment to be built.
  private final GroupCommit withContent = new GroupCommit(this::stageAndCommit);
  private final GroupCommit withoutContent = new GroupCommit(this::stageAndCommit);

  Publisher(DocumentCatalog catalog, SearchIndex index, Usage quota) {
    this.quota = quota;
    this.catalog = catalog;
    this.index = index;
  }

  /** The active version, or empty if a row that the plan relied on has changed. */
  OptionalLong publish(Proposal proposal) {
    if (turn.isWriteLockedByCurrentThread()) {
      return stageAndCommit(proposal);
    }
    return (proposal.documents().isEmpty() ? withoutContent : withContent).commit(proposal);
  }

  /** Runs {@code work} while this node's other commits to the tenant wait. */
  <T> T alone(Supplier<T> work) {
    turn.writeLock().lock();
    try {
      return work.get();
    } finally {
      turn.writeLock().unlock();
    }
  }

  private OptionalLong stageAndCommit(Proposal proposal) {
    String tenant = proposal.basis().tenant();
    List<String> staged = new ArrayList<>();
    OptionalLong version = OptionalLong.empty();
    try {
      for (Generation generation : proposal.basis().generations()) {
        List<IndexedDocument> documents = proposal.documents().get(generation.id());
        if (documents != null) {
          staged.add(index.stage(tenant, generation, documents));
        }
      }
      version =
          commit(new Publication(proposal.basis(), proposal.run(), proposal.changes(), staged));
      return version;
    } finally {
      if (version.isPresent()) {
        index.changed(tenant);
      } else {
        staged.forEach(index::discard);
      }
    }
  }

  private OptionalLong commit(Publication publication) {
    turn.readLock().lock();
    try {
      return catalog.publish(publication, quota);
    } finally {
      turn.readLock().unlock();
    }
  }
}
