package dev.gannet.index.vector;

import dev.gannet.core.io.Posix;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Off-heap memory for data that searches read at random. On Linux, large blocks ask for huge pages:
 * with small ones nearly every hop of a graph walk also misses the address cache.
 */
final class HotMemory {
  private static final long HUGE_PAGE = 2 << 20;
  private static final int MADV_DONTNEED = 4;
  private static final int MADV_HUGEPAGE = 14;

  private HotMemory() {}

  /** Zeroed, and aligned to a cache line. */
  static MemorySegment allocate(long bytes, Arena arena) {
    if (bytes < HUGE_PAGE || !Posix.IS_LINUX) {
      return arena.allocate(bytes, Layouts.CACHE_LINE);
    }
    MemorySegment pages = arena.allocate(Math.ceilDiv(bytes, HUGE_PAGE) * HUGE_PAGE, HUGE_PAGE);
    Posix.madvise(pages, MADV_HUGEPAGE);
    // The arena's zeroing touched small pages; dropped, they come back huge, and still zero.
    Posix.madvise(pages, MADV_DONTNEED);
    return pages.asSlice(0, bytes);
  }

  static MemorySegment copyOf(MemorySegment source, Arena arena) {
    return allocate(source.byteSize(), arena).copyFrom(source);
  }
}
