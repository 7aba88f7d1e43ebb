package dev.gannet.ingest.run;

import dev.gannet.core.Progress;
import dev.gannet.core.catalog.RunCatalog;
import dev.gannet.core.catalog.SourceCatalog;
import dev.gannet.core.catalog.SourceCatalog.Source;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.ingestion.FolderRequest;
import dev.gannet.core.ingestion.Launcher;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.ingestion.RunRequest;
import dev.gannet.ingest.source.FolderNaming;
import dev.gannet.ingest.step.Sources;
import java.time.Duration;
import java.util.UUID;

/** Syncs a folder of this machine on the caller's thread, since no worker may be able to see it. */
public final class FolderIngestion {
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  private final Launcher launcher;
  private final DirectRunner runner;
  private final Sources sources;
  private final SourceCatalog catalog;

  public FolderIngestion(
      Launcher launcher, DirectRunner runner, Sources sources, SourceCatalog catalog) {
    this.launcher = launcher;
    this.runner = runner;
    this.sources = sources;
    this.catalog = catalog;
  }

  /** Waits for any other sync of the source, and returns the id of the ended run. */
  public String sync(String tenant, FolderRequest folder, Progress progress) {
    String id = UUID.randomUUID().toString();
    while (true) {
      Source source = FolderNaming.resolve(folder, sources.known(tenant));
      String path = folder.realPath().toString();
      RunRequest request =
          new RunRequest(
              RunRequest.Kind.FOLDER,
              source.name(),
              source.name(),
              RunRequest.Mode.INCREMENTAL,
              path.equals(source.location()) ? null : path,
              folder.confirmDeletions());
      RunCatalog.Created created =
          launcher.record(id, tenant, request, Run.USUAL_PRIORITY, null, null);
      if (created.outcome() == RunCatalog.Created.Outcome.NEW) {
        // Read again, because a sync that has just ended may have changed the ACL.
        runner.run(
            id,
            progress,
            () -> catalog.save(created.run(), FolderNaming.resolve(folder, sources.known(tenant))));
        return id;
      }
      progress.update("Waiting for another sync of " + source.name(), 0, 1);
      Futures.pause(LOOK_EVERY);
    }
  }
}
