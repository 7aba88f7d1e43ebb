package dev.gannet.core.io;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * The two requests to Linux that Java has no API for. Both only affect speed, so answers are not
 * read.
 */
public final class Posix {
  public static final boolean IS_LINUX = System.getProperty("os.name").equals("Linux");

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

  /** Linked on first use, which takes a while. */
  private static final class Calls {
    static final MethodHandle MADVISE =
        link("madvise", ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT);
    static final MethodHandle SET_PRIORITY =
        link("setpriority", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);

    private static MethodHandle link(String name, ValueLayout... parameters) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(
          linker.defaultLookup().findOrThrow(name), FunctionDescriptor.ofVoid(parameters));
    }
  }
}
