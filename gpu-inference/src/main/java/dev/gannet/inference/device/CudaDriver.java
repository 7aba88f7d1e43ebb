package dev.gannet.inference.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Asks NVIDIA's driver for its GPUs, which needs no CUDA library. */
public final class CudaDriver {
  private static final int NO_DEVICE = 100;
  private static final int LONGEST_NAME = 256;

  private final SymbolLookup library;

  private CudaDriver(SymbolLookup library) {
    this.library = library;
  }

  /**
   * The names of the GPUs that {@code CUDA_VISIBLE_DEVICES} leaves, at least one.
   *
   * @throws IOException with the reason why there is none
   */
  public static List<String> gpus() throws IOException {
    try {
      return new CudaDriver(SymbolLookup.libraryLookup("libcuda.so.1", Arena.global())).names();
    } catch (IllegalArgumentException e) {
      throw new IOException("no NVIDIA driver is installed", e);
    }
  }

  private List<String> names() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment number = arena.allocate(JAVA_INT);
      MemorySegment name = arena.allocate(LONGEST_NAME);
      call("cuInit", 0);
      call("cuDeviceGetCount", number);
      List<String> names = new ArrayList<>();
      for (int gpu = 0, count = number.get(JAVA_INT, 0); gpu < Math.max(1, count); gpu++) {
        call("cuDeviceGet", number, gpu);
        call("cuDeviceGetName", name, LONGEST_NAME, number.get(JAVA_INT, 0));
        names.add(name.getString(0));
      }
      return names;
    }
  }

  private void call(String function, Object... arguments) throws IOException {
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
            .toArray(MemoryLayout[]::new);
    int status;
    try {
      status =
          (int)
              Linker.nativeLinker()
                  .downcallHandle(
                      library.findOrThrow(function), FunctionDescriptor.of(JAVA_INT, layouts))
                  .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IOException("the NVIDIA driver has no " + function, e);
    }
    if (status != 0) {
      throw new IOException(
          status == NO_DEVICE
              ? "the NVIDIA driver sees no GPU"
              : "the NVIDIA driver's " + function + " failed with CUDA error " + status);
    }
  }
}
