package dev.gannet.index.compaction;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Size-tiered compaction: four segments of about one size become one, so their number stays
 * logarithmic and a chunk is rewritten once for each fourfold growth.
 */
final class MergePolicy {
  static final int FAN_IN = 4;

  /** Merging stops here, which makes a large tenant several shards. */
  static final int LARGEST_SEGMENT = 2_000_000;

  /** When writes pause, each segment ends up this many times larger than all smaller ones. */
  private static final int QUIET_RATIO = 16;

  private static final int SMALLEST_TIER = 64;
  private static final int WIDEST_MERGE = 64;

  /** Fewer deletions or attribute changes than this never cause a rewrite. */
  private static final int LEAST_GARBAGE = 1000;

  /** During a load that nobody searches, this many segments may wait for one merge at its end. */
  private static final int MOST_DEFERRED = 256;

  private static final int SMALLEST_DEFERRED = 500;

  /**
   * A segment's size in chunks.
   *
   * @param garbage its deleted chunks and its documents whose attributes the log overrides
   */
  record Size(int live, int garbage, boolean empty) {}

  private MergePolicy() {}

  /**
   * The segments to merge next, smallest work first; empty if all is tidy.
   *
   * @param quiet whether writes have paused, so that it is worth leaving fewer segments to search
   */
  static <T> List<T> choose(List<T> segments, Function<T, Size> sizeOf, boolean quiet) {
    List<T> empty = segments.stream().filter(segment -> sizeOf.apply(segment).empty()).toList();
    if (!empty.isEmpty()) {
      return empty;
    }
    List<T> rising =
        segments.stream()
            .sorted(Comparator.comparingInt(segment -> sizeOf.apply(segment).live()))
            .toList();
    List<T> tail = quiet ? tail(rising, sizeOf) : List.of();
    if (!tail.isEmpty()) {
      return smallerFirst(tail, sizeOf);
    }
    Map<Integer, List<T>> tiers =
        rising.stream()
            .collect(
                Collectors.groupingBy(
                    segment -> tier(sizeOf.apply(segment).live()),
                    TreeMap::new,
                    Collectors.toList()));
    for (List<T> tier : tiers.values()) {
      List<T> chosen = new ArrayList<>();
      long total = 0;
      for (T segment : tier) {
        total += sizeOf.apply(segment).live();
        if (total <= LARGEST_SEGMENT && chosen.size() < WIDEST_MERGE) {
          chosen.add(segment);
        }
      }
      if (chosen.size() >= FAN_IN) {
        return chosen;
      }
    }
    return segments.stream().filter(segment -> isWasteful(sizeOf.apply(segment))).limit(1).toList();
  }

  /** The segments that are worth merging even while a load goes on that nobody searches. */
  static <T> List<T> undeferred(List<T> segments, Function<T, Size> sizeOf) {
    return segments.size() >= MOST_DEFERRED
        ? segments
        : segments.stream()
            .filter(segment -> sizeOf.apply(segment).live() < SMALLEST_DEFERRED)
            .toList();
  }

  /** The smallest segments, up to the last that does not dwarf all before it. */
  private static <T> List<T> tail(List<T> rising, Function<T, Size> sizeOf) {
    int end = 0;
    long smaller = 0;
    for (int i = 0; i < rising.size(); i++) {
      int size = sizeOf.apply(rising.get(i)).live();
      if (size <= smaller * QUIET_RATIO && smaller + size <= LARGEST_SEGMENT) {
        end = i + 1;
      }
      smaller += size;
    }
    return rising.subList(0, end);
  }

  /**
   * Merging a large segment takes long, and its partners are searched one by one until then. So if
   * it outweighs them, they become one first.
   */
  private static <T> List<T> smallerFirst(List<T> rising, Function<T, Size> sizeOf) {
    List<T> smaller = rising.subList(0, rising.size() - 1);
    long total = smaller.stream().mapToLong(segment -> sizeOf.apply(segment).live()).sum();
    return smaller.size() >= FAN_IN - 1 && total * 2 < sizeOf.apply(rising.getLast()).live()
        ? smaller
        : rising;
  }

  private static boolean isWasteful(Size size) {
    return size.garbage() >= LEAST_GARBAGE && size.garbage() * 2L > size.live();
  }

  private static int tier(int chunks) {
    int tier = 0;
    for (long bound = SMALLEST_TIER; chunks >= bound; bound *= FAN_IN) {
      tier++;
    }
    return tier;
  }
}
