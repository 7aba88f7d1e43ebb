package dev.gannet.benchmarks.report;

import com.sun.management.OperatingSystemMXBean;
import dev.gannet.index.NativeIndex;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a result was measured on. */
final class Machine {
  private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

  private Machine() {}

  static String describe() throws IOException {
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return "%d cores of %s, %s, %d GiB, %s, Java %s"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            processor(),
            NativeIndex.kernels(),
            Math.round(memory / 0x1p30),
            System.getProperty("os.name"),
            Runtime.version());
  }

  private static String processor() throws IOException {
    return (Files.exists(CPU_INFO) ? Files.readAllLines(CPU_INFO) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(System.getProperty("os.arch"));
  }
}
