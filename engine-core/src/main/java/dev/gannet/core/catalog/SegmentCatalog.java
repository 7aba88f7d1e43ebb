package dev.gannet.core.catalog;

import dev.gannet.core.tenant.Side;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Port: the life of a segment's file. It is registered, then live, then retired, then forgotten.
 * Every method blocks.
 */
public interface SegmentCatalog {

  /** Records a name before its file exists, so that no file is ever unaccounted for. */
  void register(String tenant, long generation, String name);

  /** Retires a segment if it was never published. */
  void abandon(String name);

  /** One side's manifest, for a reader that holds {@code known} segments as of {@code version}. */
  Manifest manifest(String tenant, Side side, long version, Set<String> known);

  /**
   * Swaps live segments for their merger, or for nothing, and advances the layout.
   *
   * @return false if one of them is no longer live
   */
  boolean replace(String tenant, List<String> merged, Manifest.@Nullable Entry merger);

  /** The retired segments, after retiring those registered longer than {@code patience} ago. */
  List<String> retired(Duration patience);

  void forget(List<String> names);

  /** Those of the names that were never registered, or are forgotten. */
  Set<String> unknown(Collection<String> names);

  /** Runs a merge of these segments, unless another process is merging one of them. */
  boolean ifUnclaimed(List<String> names, Runnable merge);
}
