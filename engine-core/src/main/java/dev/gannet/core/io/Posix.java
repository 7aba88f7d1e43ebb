package dev.gannet.core.io;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.Map;

/**
 * The requests to Linux that Java has no API for. They only affect speed, so answers are not read.
 */
public final class Posix {
  public static final boolean IS_LINUX = System.getProperty("os.name").equals("Linux");

  /** The C library has long had no wrapper for {@code sched_setattr}. */
  private static final Map<String, Long> SCHED_SETATTR = Map.of("amd64", 314L, "aarch64", 274L);

  private static final int SCHED_ATTR_BYTES = 48;
  private static final int NICE_OFFSET = 16;
  private static final int RUNTIME_OFFSET = 24;

  /** Several times the kernel's own, which is all that counts. */
  private static final Duration LONG_SLICE = Duration.ofMillis(20);

  private Posix() {}

  public static void madvise(MemorySegment pages, int advice) {
    try {
      Calls.MADVISE.invokeExact(pages, pages.byteSize(), advice);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** On Linux, gives the calling thread and those that it starts a smaller share of a busy core. */
  public static void beNice(int niceness) {
    try {
      if (IS_LINUX) {
        Calls.SET_PRIORITY.invokeExact(0, 0, niceness);
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * From Linux 6.12, makes a thread and those that it starts give up the core as soon as another
   * wakes, rather than finish their time slice. The kernel lets a shorter slice interrupt a longer
   * one.
   *
   * @param thread its id in the kernel, or 0 for the caller
   * @param niceness what it is to have, since the call sets both
   */
  public static void giveWay(int thread, int niceness) {
    Long call = SCHED_SETATTR.get(System.getProperty("os.arch"));
    if (!IS_LINUX || call == null) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = arena.allocate(SCHED_ATTR_BYTES, Long.BYTES);
      attributes.set(ValueLayout.JAVA_INT, 0, SCHED_ATTR_BYTES);
      attributes.set(ValueLayout.JAVA_INT, NICE_OFFSET, niceness);
      attributes.set(ValueLayout.JAVA_LONG, RUNTIME_OFFSET, LONG_SLICE.toNanos());
      Calls.SYSCALL.invokeExact(call.longValue(), (long) thread, attributes, 0L);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** Linked on first use, which takes a while. */
  private static final class Calls {
    static final MethodHandle MADVISE =
        link("madvise", ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT);
    static final MethodHandle SET_PRIORITY =
        link("setpriority", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);

    /** Variadic, which on these two processors makes no difference to integer arguments. */
    static final MethodHandle SYSCALL =
        link(
            "syscall",
            ValueLayout.JAVA_LONG,
            ValueLayout.JAVA_LONG,
            ValueLayout.ADDRESS,
            ValueLayout.JAVA_LONG);

    private static MethodHandle link(String name, ValueLayout... parameters) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(
          linker.defaultLookup().findOrThrow(name), FunctionDescriptor.ofVoid(parameters));
    }
  }
}
