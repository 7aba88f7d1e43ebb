package dev.gannet.ingest.run;

import dev.gannet.core.Progress;
import dev.gannet.core.catalog.DocumentCatalog;
import dev.gannet.core.catalog.SourceCatalog;
import dev.gannet.core.catalog.SourceCatalog.Source;
import dev.gannet.core.document.DocumentParser;
import dev.gannet.core.ingestion.FolderRequest;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.write.DocumentWriter;
import dev.gannet.ingest.source.FolderConnector;
import dev.gannet.ingest.source.FolderNaming;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Syncs folders in this process. Every method blocks. */
public final class DirectRunner {
  private final DocumentWriter writer;
  private final DocumentCatalog documents;
  private final SourceCatalog sources;
  private final DocumentParser parser;
  private final Path dataFolder;
  private final InstantSource clock;

  public DirectRunner(
      DocumentWriter writer,
      DocumentCatalog documents,
      SourceCatalog sources,
      DocumentParser parser,
      Path dataFolder,
      InstantSource clock) {
    this.writer = writer;
    this.documents = documents;
    this.sources = sources;
    this.parser = parser;
    this.dataFolder = dataFolder;
    this.clock = clock;
  }

  public IngestReport sync(String tenant, FolderRequest request, Progress progress) {
    String name = FolderNaming.resolve(request, sources.sources(tenant)).name();
    try (SourceCatalog.SyncLock _ = sources.lock(tenant, name, progress)) {
      // Read again, because the sync that held the lock may have changed the ACL.
      List<Source> known = sources.sources(tenant);
      Source source = FolderNaming.resolve(request, known);
      Set<Path> excluded = new HashSet<>(FolderNaming.nestedIn(source, known));
      excluded.add(dataFolder);
      Path root = Path.of(source.location());
      Path scope = request.realPath();
      SourceSync sync = new SourceSync(writer, documents, tenant, source, progress);
      // Until a whole sync ends well, so that an interrupted one cannot talk the next out of a
      // hold.
      sources.save(
          tenant, new Source(source.name(), source.location(), source.acl(), sync.sizeBefore()));
      IngestReport report =
          sync.run(
              new FolderConnector(source.name(), root, scope, excluded, parser, clock),
              request.confirmDeletions());
      if (report.heldDeletions() == 0) {
        int stillHeld = scope.equals(root) ? 0 : source.sizeWhenHeld();
        sources.save(tenant, new Source(source.name(), source.location(), source.acl(), stillHeld));
      }
      return report;
    }
  }
}
