package dev.gannet.core.concurrent;

import dev.gannet.core.io.Posix;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** Java's compiler threads, which work for seconds whenever searches take a path that is new. */
public final class Compilers {
  private Compilers() {}

  /** On Linux, lets any other thread interrupt them at once. They keep their share of the cores. */
  public static void giveWay() {
    if (!Posix.IS_LINUX) {
      return;
    }
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
      for (Path thread : threads) {
        if (Files.readString(thread.resolve("comm"), StandardCharsets.ISO_8859_1)
            .matches("C[12] Compiler.*\\s")) {
          Posix.giveWay(Integer.parseInt(String.valueOf(thread.getFileName())), 0);
        }
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(Compilers.class).debug("Could not find the compiler threads", e);
    }
  }
}
