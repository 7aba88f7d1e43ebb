package dev.gannet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.logging.LogManager;

/**
 * Keeps Lucene's start-up notices off the terminal. The JDK creates it when its logging is first
 * used.
 */
public final class QuietJdkLogging {
  public QuietJdkLogging() throws IOException {
    LogManager.getLogManager()
        .readConfiguration(
            new ByteArrayInputStream(
                "handlers=java.util.logging.ConsoleHandler\n.level=WARNING\norg.apache.lucene.internal.vectorization.level=SEVERE"
                    .getBytes(UTF_8)));
  }
}
