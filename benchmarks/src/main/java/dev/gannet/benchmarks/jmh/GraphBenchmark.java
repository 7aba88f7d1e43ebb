package dev.gannet.benchmarks.jmh;

import dev.gannet.benchmarks.ann.GannetAnn;
import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.core.index.Retrieval;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** One search for ten of 30,000 vectors, at the default effort. */
public class GraphBenchmark extends Microbenchmark {
  private static final Retrieval.Effort DEFAULT = new Retrieval.Effort(0, false);

  @Param({"edges", "compact"})
  String layout;

  private Workspace workspace;
  private float[][] queries;
  private GannetAnn engine;
  private int next;

  @Setup
  public void build() throws IOException {
    workspace = new Workspace();
    Vectors data = new Synthetic().corpus(30_000).vectors();
    queries = data.queries();
    GannetAnn.write(workspace, data);
    engine = GannetAnn.open(workspace, data, layout.equals("edges"));
  }

  @TearDown
  public void close() {
    workspace.close();
  }

  @Benchmark
  public long[] search() {
    next = (next + 1) % queries.length;
    return engine
        .index()
        .search(queries[next], engine.scope())
        .nearest(10, DEFAULT, Float.NEGATIVE_INFINITY);
  }
}
