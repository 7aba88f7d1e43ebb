package dev.gannet.ingest.step;

import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.ingestion.Item;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.ingest.source.Connector;
import java.util.List;
import java.util.Set;

/** What differs between syncing a source and filling an index. Every method may be repeated. */
interface Job {
  /** One page of the listing, with the items that need work. */
  record Listed(Connector.Page page, Set<String> due, IngestReport report) {}

  /** Runs before the first page is listed. */
  void prepare(Run run, Attempts attempts);

  Listed list(Run run, Attempts attempts);

  List<Staged> fetch(Run run, List<Item> items, Attempts attempts);

  /** The indexes that its passages are for. */
  List<Generation> targets(TenantHead head);

  /** Publishes the batch, and records it as complete. */
  IngestReport publish(Run run, int number, Batch batch);

  /** Runs after the last batch. Unless it ends or pauses the run, the counts decide its status. */
  void conclude(Run run, Attempts attempts);
}
