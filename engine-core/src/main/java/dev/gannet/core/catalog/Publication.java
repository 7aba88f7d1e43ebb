package dev.gannet.core.catalog;

import dev.gannet.core.tenant.TenantHead;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Changes to commit in one transaction.
 *
 * @param basis the tenant's row that they were planned against
 * @param run the run that makes them, which must not have ended
 * @param staged each index's name for the new content, already durable and verified
 */
public record Publication(
    TenantHead basis, @Nullable String run, List<Change> changes, List<String> staged) {

  /**
   * One document's new row.
   *
   * @param before the row that it was planned against
   * @param content its new content in the stored form, if the staged index data holds any
   */
  public record Change(DocumentState before, DocumentState after, byte @Nullable [] content) {

    /** Whether a reader could notice, as opposed to tickets or stamps moving on. */
    public boolean isVisible() {
      return content != null || !Objects.equals(before.attributes(), after.attributes());
    }

    /** Whether it overrides what the index already holds, and so belongs in the change log. */
    public boolean isLogged() {
      return before.live() && isVisible();
    }
  }
}
