package dev.gannet.core.write;

import dev.gannet.core.document.Content;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.core.tenant.Tenants;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * The passages of one batch's content, for each index of the tenant. It remembers its work, so that
 * planning the batch again after a conflict repeats none of it.
 */
final class Preparation {
  /** Content in its stored form, with its passages for each of {@link TenantHead#generations}. */
  record Prepared(String title, byte[] stored, List<PassageMaker.Pending> passages) {}

  private final Tenants tenants;
  private final PassageMaker maker;
  private final Map<String, Prepared> byHash = new HashMap<>();
  private final Map<String, GannetException> refusedByHash = new HashMap<>();
  private TenantHead head;

  Preparation(Tenants tenants, PassageMaker maker, TenantHead head) {
    this.tenants = tenants;
    this.maker = maker;
    this.head = head;
  }

  /** The tenant's row that the work is valid for. */
  TenantHead head() {
    return head;
  }

  int embedded() {
    return maker.embedded();
  }

  void rebase(TenantHead latest) {
    if (!latest.generations().equals(head.generations())) {
      byHash.clear();
      refusedByHash.clear();
    }
    head = latest;
  }

  /** {@code admit} hears the stored size before anything is embedded, and may refuse it. */
  Prepared prepare(Write.Body body, LongConsumer admit) {
    GannetException refusal = refusedByHash.get(body.hash());
    if (refusal != null) {
      throw refusal;
    }
    Prepared known = byHash.get(body.hash());
    if (known != null) {
      admit.accept(known.stored().length);
      return known;
    }
    return byHash.computeIfAbsent(
        body.hash(), _ -> prepare(body.content().get(), body.passages(), admit));
  }

  private Prepared prepare(Content content, List<Passages> made, LongConsumer admit) {
    checkCallersVectors(content);
    byte[] stored = content.toBytes();
    admit.accept(stored.length);
    startIndexIfAbsent();
    return new Prepared(
        content.title(),
        stored,
        head.generations().stream()
            .map(
                generation ->
                    made.stream()
                        .filter(passages -> passages.generation() == generation.id())
                        .findAny()
                        .map(PassageMaker.Pending::of)
                        .orElseGet(() -> maker.embed(maker.cut(content, head, generation))))
            .toList());
  }

  /**
   * Waits for the vectors. Returns whether the model refused more content, which must now fail by
   * itself.
   */
  boolean awaitRefusals() {
    int before = refusedByHash.size();
    byHash.forEach(
        (hash, prepared) -> {
          try {
            prepared.passages().forEach(maker::await);
          } catch (GannetException e) {
            if (!e.code().blamesInput()) {
              throw e;
            }
            refusedByHash.put(hash, e);
          }
        });
    return refusedByHash.size() > before;
  }

  private void startIndexIfAbsent() {
    if (head.generation() == null) {
      // The old deletion ticket stays, so that the commit notices a deletion since the plan began.
      head = tenants.startIndex(head.tenant()).withClearedAt(head.clearedAt());
    }
  }

  private void checkCallersVectors(Content content) {
    for (Content.Part part : content.parts()) {
      if (part.vector() != null && !head.acceptsVectors()) {
        throw GannetException.invalid(
            "vector",
            "is refused until the tenant's `embedding` is set, so that two models never mix. PUT /v1/tenants/%s with {\"embedding\":{\"model\":null,\"dimensions\":%d}}, or import with --dimensions."
                .formatted(head.tenant(), part.vector().length));
      }
    }
  }
}
