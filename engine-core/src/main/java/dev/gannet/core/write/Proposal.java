package dev.gannet.core.write;

import dev.gannet.core.catalog.Publication;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.tenant.TenantHead;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Planned changes that are ready to commit, with the index data for their new content.
 *
 * @param basis the tenant's row that they were planned against
 * @param run the run that makes them, which must not have ended
 * @param documents the new content for each index, by generation
 */
record Proposal(
    TenantHead basis,
    @Nullable String run,
    List<Publication.Change> changes,
    Map<Long, List<IndexedDocument>> documents) {
  static Proposal join(List<Proposal> parts) {
    Map<Long, List<IndexedDocument>> documents = new HashMap<>();
    for (Proposal part : parts) {
      part.documents.forEach(
          (generation, own) ->
              documents.computeIfAbsent(generation, _ -> new ArrayList<>()).addAll(own));
    }
    return new Proposal(
        parts.getFirst().basis(),
        parts.getFirst().run(),
        parts.stream().flatMap(part -> part.changes().stream()).toList(),
        documents);
  }

  List<String> ids() {
    return changes.stream().map(change -> change.after().id()).toList();
  }

  /** How long it takes to commit, in rows and passages. */
  int weight() {
    return changes.size()
        + documents.values().stream()
            .flatMap(List::stream)
            .mapToInt(document -> document.chunks().size())
            .sum();
  }

  /** Whether one check of the tenant's row and of the run serves both. */
  boolean sharesBasisWith(Proposal other) {
    return basis.clearedAt() == other.basis.clearedAt()
        && basis.generations().equals(other.basis.generations())
        && Objects.equals(run, other.run);
  }
}
