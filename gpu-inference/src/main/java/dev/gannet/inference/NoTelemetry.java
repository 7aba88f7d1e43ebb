package dev.gannet.inference;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Stops the inference libraries from reaching out, however Gannet was started. ONNX Runtime sends
 * telemetry, and DJL asks the cloud metadata address, unless told not to before they load.
 */
public final class NoTelemetry {
  private static boolean done;

  private NoTelemetry() {}

  public static synchronized void ensure() {
    if (!done) {
      System.setProperty("ai.djl.offline", "true");
      System.setProperty("OPT_OUT_TRACKING", "true");
      setNativeVariable("ORT_DISABLE_TELEMETRY", "1");
      done = true;
    }
  }

  /** Native code reads the C library's environment, which Java has no method to change. */
  private static void setNativeVariable(String name, String value) {
    Linker linker = Linker.nativeLinker();
    MethodHandle setenv =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("setenv"),
            FunctionDescriptor.of(
                ValueLayout.JAVA_INT,
                ValueLayout.ADDRESS,
                ValueLayout.ADDRESS,
                ValueLayout.JAVA_INT));
    int status;
    try (Arena arena = Arena.ofConfined()) {
      status = (int) setenv.invokeExact(arena.allocateFrom(name), arena.allocateFrom(value), 1);
    } catch (Throwable e) {
      throw new IllegalStateException("Could not set " + name, e);
    }
    if (status != 0) {
      throw new IllegalStateException("Could not set " + name);
    }
  }
}
