package dev.gannet.core.catalog;

import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Content;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.ingestion.Item;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.Recipe;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Port: a tenant's second index, which a reindex fills and then swaps with the active one. It keeps
 * the old one as the standby, for rolling back. Every method blocks.
 */
public interface StandbyCatalog {
  /**
   * A tenant's standby.
   *
   * @param run the run that fills it, or that retired it
   * @param wasActive whether it is the index of before the last switch
   */
  record Standby(Generation generation, String run, boolean wasActive) {}

  /** The attributes, as of one version, of documents that no write has replaced during the run. */
  record Lacking(long version, Map<String, Attributes> documents) {}

  static GannetException lost() {
    return new GannetException(
        ErrorCode.MODEL_MISMATCH,
        "The new index was dropped while it was being built; start again.");
  }

  Optional<Standby> find(String tenant);

  /** Replaces any standby with an empty one. Both sides are told where their models load from. */
  void start(
      Run run, Recipe recipe, @Nullable String modelSource, @Nullable String activeModelSource);

  /** Gives the standby to this run, and lets writes reach it again until the run ends. */
  void revive(Run run);

  /** The first documents after this id whose content is older than the standby's run. */
  List<Item> earlier(String tenant, String after, int limit);

  Map<String, Content> contents(String tenant, Collection<String> ids);

  Lacking stillLacking(String tenant, Collection<String> ids);

  /** Adds the segment and completes the batch at once. Returns false if it was complete already. */
  boolean fill(Run run, int batch, Manifest.@Nullable Entry segment, IngestReport report);

  /** Swaps the two indexes and ends the run, in one transaction, unless it is paused or ended. */
  void switchOver(Run run, boolean keepOld);

  /** Drops the standby, if it is this run's. */
  void drop(String tenant, String run);

  /** Drops each standby whose run ended longer ago than this. */
  void dropOlderThan(Duration age);
}
