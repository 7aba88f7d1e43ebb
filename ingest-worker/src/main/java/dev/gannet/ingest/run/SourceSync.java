package dev.gannet.ingest.run;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.Progress;
import dev.gannet.core.catalog.DocumentCatalog;
import dev.gannet.core.catalog.DocumentState;
import dev.gannet.core.catalog.SourceCatalog.Source;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.write.Author;
import dev.gannet.core.write.DocumentWriter;
import dev.gannet.core.write.Receipt;
import dev.gannet.core.write.RetirementPolicy;
import dev.gannet.core.write.Write;
import dev.gannet.core.write.WriteResult;
import dev.gannet.ingest.source.Connector;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One sync of one source: permissions first, then changed content, then deletions. It keeps no
 * progress of its own, because the catalog's rows already say what an earlier run finished.
 */
final class SourceSync {
  private final DocumentWriter writer;
  private final String tenant;
  private final Source source;
  private final Progress progress;
  private final long ticket;
  private final Map<String, DocumentState> known;
  private final IngestReport report = new IngestReport();
  private final Set<String> repermissioned = new HashSet<>();
  private int done;

  SourceSync(
      DocumentWriter writer,
      DocumentCatalog catalog,
      String tenant,
      Source source,
      Progress progress) {
    this.writer = writer;
    this.tenant = tenant;
    this.source = source;
    this.progress = progress;
    this.ticket = writer.takeTicket();
    this.known =
        catalog.statesOfSource(tenant, source.name()).stream()
            .collect(Collectors.toMap(DocumentState::id, state -> state));
  }

  /**
   * The size to remember while deletions are held: files added since must not make them look small.
   */
  int sizeBefore() {
    return source.sizeWhenHeld() > 0 ? Math.min(source.sizeWhenHeld(), known.size()) : known.size();
  }

  IngestReport run(Connector connector, boolean confirmDeletions) {
    applyAcl();
    Connector.Listing listing = connector.list();
    listing.failures().forEach(report::add);
    report.setSkipped(listing.skipped());
    load(listing.items());
    if (listing.complete()) {
      Set<String> missing = new HashSet<>(known.keySet());
      missing.removeIf(id -> !connector.covers(id));
      listing.items().forEach(item -> missing.remove(item.id()));
      retire(missing, confirmDeletions);
    }
    return report;
  }

  /**
   * Before anything is read, so that it also reaches files that are corrupt, unreadable or held.
   */
  private void applyAcl() {
    try (BatchPipeline pipeline =
        pipeline(receipt -> receipt.results().forEach(result -> repermissioned.add(result.id())))) {
      for (DocumentState state : known.values()) {
        if (!requireNonNull(state.attributes()).acl().equals(source.acl())) {
          pipeline.add(new Write.Patch(state.id(), source.acl(), null, null), 0);
        }
      }
      pipeline.drain();
    }
  }

  private void load(List<Connector.Item> items) {
    String activity = "Ingesting " + source.name();
    Consumer<Receipt> published =
        receipt -> {
          report.add(
              new Receipt(
                  receipt.version(),
                  receipt.results().stream().map(this::countingAcl).toList(),
                  receipt.embedded()));
          done += receipt.results().size();
          progress.update(activity, done, items.size());
        };
    progress.update(activity, 0, items.size());
    try (BatchPipeline pipeline = pipeline(published)) {
      for (Connector.Item item : items) {
        DocumentState state = known.get(item.id());
        if (state != null && item.stamp() != null && item.stamp().equals(state.stamp())) {
          report.add(countingAcl(new WriteResult(item.id(), WriteResult.Status.UNCHANGED, null)));
          done++;
        } else {
          pipeline.add(read(item), item.size());
        }
      }
      pipeline.drain();
    }
    progress.update(activity, items.size(), items.size());
  }

  private Write read(Connector.Item item) {
    try {
      return new Write.Put(item.id(), item.read(), source.acl(), Metadata.EMPTY, null, null);
    } catch (GannetException e) {
      return new Write.Unreadable(item.id(), e);
    }
  }

  private WriteResult countingAcl(WriteResult result) {
    return result.status() == WriteResult.Status.UNCHANGED && repermissioned.contains(result.id())
        ? new WriteResult(result.id(), WriteResult.Status.UPDATED, null)
        : result;
  }

  private void retire(Set<String> missing, boolean confirmed) {
    if (!confirmed && RetirementPolicy.holds(missing.size(), sizeBefore())) {
      report.setHeldDeletions(missing.size());
      return;
    }
    try (BatchPipeline pipeline = pipeline(report::add)) {
      missing.forEach(id -> pipeline.add(new Write.Delete(id, null), 0));
      pipeline.drain();
    }
  }

  private BatchPipeline pipeline(Consumer<Receipt> onPublished) {
    return new BatchPipeline(
        batch -> () -> writer.write(tenant, Author.source(source.name()), ticket, batch),
        onPublished);
  }
}
