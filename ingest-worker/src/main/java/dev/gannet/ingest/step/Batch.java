package dev.gannet.ingest.step;

import dev.gannet.core.tenant.Generation;
import java.util.List;
import java.util.stream.Stream;

/** The documents that are published together, between two stages. */
public final class Batch {
  private final List<Staged> documents;
  private final int embedded;

  Batch(List<Staged> documents, int embedded) {
    this.documents = documents;
    this.embedded = embedded;
  }

  List<Staged> documents() {
    return documents;
  }

  /** How many passages went through a model for it. */
  int embedded() {
    return embedded;
  }

  Stream<Staged.Parsed> parsed() {
    return documents.stream()
        .filter(Staged.Parsed.class::isInstance)
        .map(Staged.Parsed.class::cast);
  }

  public int passages() {
    return parsed()
        .flatMap(document -> document.passages().stream())
        .mapToInt(made -> made.chunks().size())
        .sum();
  }

  /** No target means that the tenant has no index yet, which embedding will start. */
  Stage next(List<Generation> targets) {
    if (documents.stream().anyMatch(Staged.Raw.class::isInstance)) {
      return Stage.PARSE;
    }
    boolean lacksPassages =
        parsed()
            .anyMatch(
                document ->
                    targets.isEmpty()
                        || targets.stream()
                            .anyMatch(target -> document.passagesFor(target).isEmpty()));
    return lacksPassages ? Stage.EMBED : Stage.PUBLISH;
  }
}
