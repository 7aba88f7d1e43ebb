package dev.gannet.index.vector;

import dev.gannet.index.format.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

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
    if (bytes < HUGE_PAGE || !System.getProperty("os.name").equals("Linux")) {
      return arena.allocate(bytes, Layouts.CACHE_LINE);
    }
    MemorySegment pages = arena.allocate(Math.ceilDiv(bytes, HUGE_PAGE) * HUGE_PAGE, HUGE_PAGE);
    Kernel.advise(pages, MADV_HUGEPAGE);
    // The arena's zeroing touched small pages; dropped, they come back huge, and still zero.
    Kernel.advise(pages, MADV_DONTNEED);
    return pages.asSlice(0, bytes);
  }

  static MemorySegment copyOf(MemorySegment source, Arena arena) {
    return allocate(source.byteSize(), arena).copyFrom(source);
  }

  private static final class Kernel {
    private static final MethodHandle MADVISE =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("madvise"),
                FunctionDescriptor.ofVoid(
                    ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT));

    /** Advice that the kernel declines only costs speed, so its answer is not read. */
    static void advise(MemorySegment pages, int advice) {
      try {
        MADVISE.invokeExact(pages, pages.byteSize(), advice);
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
