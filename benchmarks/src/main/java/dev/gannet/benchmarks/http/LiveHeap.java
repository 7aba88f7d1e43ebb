package dev.gannet.benchmarks.http;

import dev.gannet.benchmarks.data.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Samples what another JVM's heap holds after a full collection. */
final class LiveHeap {
  private static final Pattern FULL_COLLECTION = Pattern.compile("Pause Full .*->(\\d+)M");

  private final Path log;
  private int linesRead;

  LiveHeap(Path log) {
    this.log = log;
  }

  /** What that JVM must be started with. */
  String javaOption() {
    return "-Xlog:gc:file=" + log + "::filecount=0";
  }

  void sample(long pid) throws IOException {
    Workspace.run(
        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
        Long.toString(pid),
        "GC.run");
  }

  /** Leaves out the collections so far. */
  void forget() throws IOException {
    linesRead = Files.readAllLines(log).size();
  }

  /** The most since the last call, the JVM's own full collections included. */
  int peakMegabytes() throws IOException {
    List<String> lines = Files.readAllLines(log);
    int from = linesRead;
    linesRead = lines.size();
    return lines.stream()
        .skip(from)
        .map(FULL_COLLECTION::matcher)
        .filter(Matcher::find)
        .mapToInt(collection -> Integer.parseInt(collection.group(1)))
        .max()
        .orElseThrow(() -> new IOException("the server logged no full collection"));
  }
}
