package dev.gannet.core.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class PoolsTest {
  private static final Path SCHEDULING = Path.of("/proc/thread-self/sched");

  private static int niceness() throws IOException {
    String status = Files.readString(Path.of("/proc/thread-self/stat"));
    return Integer.parseInt(status.substring(status.lastIndexOf(')')).split(" ", -1)[17]);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void backgroundWorkHasALongerTimeSliceSoThatOthersInterruptIt() throws Exception {
    assumeTrue(
        Runtime.Version.parse(
                    System.getProperty("os.version").replaceAll("^(\\d+)\\.(\\d+).*", "$1.$2.1"))
                .compareTo(Runtime.Version.parse("6.12"))
            >= 0);
    assumeTrue(Files.exists(SCHEDULING));
    try (ExecutorService background = Pools.background("merges", 1, 1)) {
      assertThat(background.submit(PoolsTest::sliceNanos).get()).isGreaterThan(sliceNanos());
    }
  }

  private static long sliceNanos() throws IOException {

    return Files.readAllLines(SCHEDULING).stream()
        .filter(line -> line.startsWith("se.slice"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void backgroundWorkYieldsAndPassesThatOnToNoOrdinaryPool() throws Exception {
    try (ExecutorService background = Pools.background("merges", 1, 1);
        ExecutorService ordinary = Pools.bounded("searches", 1, 1)) {
      assertThat(background.submit(PoolsTest::niceness).get()).isGreaterThanOrEqualTo(10);
      assertThat(background.submit(() -> ordinary.submit(PoolsTest::niceness).get()).get())
          .isEqualTo(niceness());
    }
  }
}
