package dev.gannet.benchmarks.data;

import dev.gannet.core.Progress;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.index.IndexSnapshot;
import dev.gannet.core.tenant.Metric;
import dev.gannet.core.tenant.Tenants;
import dev.gannet.runtime.Gannet;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The whole engine in this process, loaded with a corpus through its own importer. */
public final class LoadedEngine {
  private static final String TENANT = "benchmark";

  private LoadedEngine() {}

  /** The index once its background work has ended. It is closed with the workspace. */
  public static IndexSnapshot snapshot(Corpus corpus, Workspace workspace, Progress progress)
      throws IOException {
    Path records = workspace.folder().resolve("records.jsonl");
    try (Writer out = Files.newBufferedWriter(records)) {
      for (int document = 0; document < corpus.size(); document++) {
        out.write(corpus.record(document, document) + "\n");
      }
    }
    Gannet gannet =
        workspace.own(
            Gannet.open(Workspace.settings(workspace.folder().resolve("data")), progress));
    Tenants tenants = gannet.engine().tenants();
    tenants.configure(
        TENANT, new Tenants.Embedding(null, corpus.vectors().dimensions(), Metric.COSINE));
    if (!gannet.importRecords(TENANT, records, progress).failures().isEmpty()) {
      throw new IOException("Gannet refused some of the records");
    }
    while (tenants.isOptimizing(tenants.head(TENANT))) {
      Futures.pause(Duration.ofMillis(100));
    }
    return workspace.own(gannet.lease(TENANT));
  }
}
