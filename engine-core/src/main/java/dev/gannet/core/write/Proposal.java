package dev.gannet.core.write;

import dev.gannet.core.catalog.Publication;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.tenant.TenantHead;
import java.util.List;
import java.util.Objects;

/**
 * Planned changes that are ready to commit, with the index data for their new content.
 *
 * @param basis the tenant's row that they were planned against
 */
record Proposal(
    TenantHead basis, List<Publication.Change> changes, List<IndexedDocument> documents) {
  static Proposal join(List<Proposal> parts) {
    return new Proposal(
        parts.getFirst().basis(),
        parts.stream().flatMap(part -> part.changes().stream()).toList(),
        parts.stream().flatMap(part -> part.documents().stream()).toList());
  }

  List<String> ids() {
    return changes.stream().map(change -> change.after().id()).toList();
  }

  /** How long it takes to commit, in rows and passages. */
  int weight() {
    return changes.size() + documents.stream().mapToInt(document -> document.chunks().size()).sum();
  }

  /** Whether one check of the tenant's row serves both. */
  boolean sharesBasisWith(Proposal other) {
    return basis.clearedAt() == other.basis.clearedAt()
        && Objects.equals(basis.generation(), other.basis.generation());
  }
}
