package dev.gannet.ingest.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.catalog.DocumentCatalog;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.index.Inventory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an index differs from the catalog. Documents that changed after its version are left out.
 *
 * @param lacking how many live documents it does not hold
 * @param wrong the first that it holds twice, or after their deletion, or with other attributes
 */
record Drift(long checked, long lacking, List<String> wrong) {
  private static final int PAGE = 4000;
  private static final int MOST_NAMED = 100_000;

  boolean isNone() {
    return lacking == 0 && wrong.isEmpty();
  }

  /** Walks both in the order of their ids, and closes the inventory. */
  static Drift of(Inventory index, DocumentCatalog catalog, String tenant, Attempts attempts) {
    try (index) {
      Comparison comparison = new Comparison(index);
      for (List<DocumentCatalog.Published> rows = catalog.published(tenant, "", PAGE);
          !rows.isEmpty();
          rows = catalog.published(tenant, rows.getLast().id(), PAGE)) {
        attempts.check();
        rows.forEach(comparison::compare);
      }
      return comparison.finish();
    }
  }

  private static final class Comparison {
    private final Inventory index;
    private final List<String> wrong = new ArrayList<>();
    private Inventory.@Nullable Entry held;
    private long checked;
    private long lacking;

    Comparison(Inventory index) {
      this.index = index;
      advance();
    }

    void compare(DocumentCatalog.Published row) {
      byte[] id = row.id().getBytes(UTF_8);
      while (held != null && Arrays.compareUnsigned(held.id().getBytes(UTF_8), id) < 0) {
        flag(held.id());
        advance();
      }
      List<Attributes> copies = new ArrayList<>();
      while (held != null && held.id().equals(row.id())) {
        copies.add(held.attributes());
        advance();
      }
      checked += row.attributes() == null ? 0 : 1;
      if (row.version() > index.version()) {
        return;
      }
      if (copies.isEmpty()) {
        lacking += row.attributes() == null ? 0 : 1;
      } else if (copies.size() > 1 || !copies.getFirst().equals(row.attributes())) {
        flag(row.id());
      }
    }

    Drift finish() {
      while (held != null) {
        flag(held.id());
        advance();
      }
      return new Drift(checked, lacking, wrong);
    }

    private void flag(String id) {
      if (wrong.size() < MOST_NAMED) {
        wrong.add(id);
      }
    }

    private void advance() {
      held = index.hasNext() ? index.next() : null;
    }
  }
}
