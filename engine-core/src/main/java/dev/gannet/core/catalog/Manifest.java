package dev.gannet.core.catalog;

import dev.gannet.core.document.Attributes;
import dev.gannet.core.tenant.TenantHead;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A tenant's index at one version, read in one snapshot of the catalog.
 *
 * @param changes the latest log entry of each document that the reader has not yet applied
 * @param groups the member lists that changed
 */
public record Manifest(
    TenantHead head,
    List<Entry> segments,
    List<LoggedChange> changes,
    Map<String, List<String>> groups) {

  /**
   * One live segment.
   *
   * @param foldedVersion the version that its contents reflect; later log entries apply to it
   */
  public record Entry(String name, long foldedVersion) {}

  /**
   * A document's state since {@code version}.
   *
   * @param contentVersion the version that published its present content
   * @param attributes null once deleted
   */
  public record LoggedChange(
      String documentId, long version, long contentVersion, @Nullable Attributes attributes) {}
}
