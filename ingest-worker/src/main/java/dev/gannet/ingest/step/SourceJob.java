package dev.gannet.ingest.step;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.catalog.DocumentState;
import dev.gannet.core.catalog.SourceCatalog.Source;
import dev.gannet.core.document.Content;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Counts;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.ingestion.Item;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.ingestion.RunRequest;
import dev.gannet.core.telemetry.Histogram;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.core.write.Author;
import dev.gannet.core.write.Passages;
import dev.gannet.core.write.Receipt;
import dev.gannet.core.write.Write;
import dev.gannet.core.write.WriteResult;
import dev.gannet.ingest.source.Connector;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Syncs a source, or part of one: permissions first, then changed content, then deletions. */
final class SourceJob implements Job {
  /** If this many documents fail to arrive before any has, the source itself is down. */
  private static final int OUTAGE_AFTER = 10;

  private static final int RETRIES_PER_PAGE = 1000;
  private static final Histogram LAG =
      new Histogram(
          "gannet_freshness_lag_seconds",
          "Time from a change at its source until it is searchable.",
          Histogram.Scale.JOB);

  private final Ports ports;
  private final Sources sources;
  private final StagePolicy policy;
  private final SourceSweeps sweeps;

  SourceJob(Ports ports, Sources sources, StagePolicy policy) {
    this.ports = ports;
    this.sources = sources;
    this.policy = policy;
    this.sweeps = new SourceSweeps(ports);
  }

  @Override
  public void prepare(Run run, Attempts attempts) {
    Source source = sources.unchanged(run);
    if (run.request().isScan()) {
      sweeps.beforeListing(run, source, attempts);
    } else if (ports.sources().find(run.tenant(), source.name()).isEmpty()) {
      ports.sources().save(run, source);
    }
    ports.ledger().setAcl(run.id(), source.acl());
  }

  @Override
  public Listed list(Run run, Attempts attempts) {
    Connector.Page page = page(run, attempts);
    IngestReport report = new IngestReport();
    Map<String, DocumentState> states =
        ports.documents().states(run.tenant(), page.items().stream().map(Item::id).toList());
    boolean trustsStamps =
        run.request().isScan() && run.request().mode() == RunRequest.Mode.INCREMENTAL;
    Set<String> due = new HashSet<>();
    for (Item item : page.items()) {
      DocumentState state = states.get(item.id());
      if (!trustsStamps
          || state == null
          || item.stamp() == null
          || !item.stamp().equals(state.stamp())
          || !hasAclOf(run, state)) {
        due.add(item.id());
      } else {
        report
            .counts()
            .add(wasRepermissioned(run, state) ? Counts.Of.UPDATED : Counts.Of.UNCHANGED, 1);
      }
    }
    return new Listed(page, due, report);
  }

  private static boolean hasAclOf(Run run, DocumentState state) {
    return state.attributes() != null && state.attributes().acl().equals(run.acl());
  }

  private static boolean wasRepermissioned(Run run, DocumentState state) {
    return state.tickets().acl() == run.ticket() && state.tickets().content() != run.ticket();
  }

  private Connector.Page page(Run run, Attempts attempts) {
    String cursor = run.listing().cursor();
    if (run.request().isScan()) {
      return ask(run, "Listing the source", attempts, connector -> connector.list(cursor));
    }
    String subject = requireNonNull(run.request().subject());
    List<String> ids =
        run.request().kind() == RunRequest.Kind.DOCUMENT
            ? List.of(subject)
            : ports
                .runs()
                .failures(subject, requireNonNullElse(cursor, ""), RETRIES_PER_PAGE)
                .stream()
                .map(WriteResult::id)
                .toList();
    List<Item> items = new ArrayList<>();
    List<WriteResult> failures = new ArrayList<>();
    for (String id : ids) {
      try {
        ask(run, "Looking it up", attempts, connector -> connector.find(id)).ifPresent(items::add);
      } catch (GannetException e) {
        failures.add(WriteResult.failed(id, Attempts.ofDocument(e)));
      }
    }
    int gone =
        run.request().kind() == RunRequest.Kind.RETRY
            ? ids.size() - items.size() - failures.size()
            : 0;
    return new Connector.Page(
        items, failures, gone, true, ids.size() == RETRIES_PER_PAGE ? ids.getLast() : null);
  }

  private <T> T ask(Run run, String doing, Attempts attempts, Function<Connector, T> request) {
    Sources.Opened source = sources.open(run);
    return attempts.retrying(
        doing,
        policy.fetchTimeout(),
        policy.fetchAttempts(),
        () -> source.throttle().accept(attempts),
        () -> request.apply(source.connector()));
  }

  @Override
  public List<Staged> fetch(Run run, List<Item> items, Attempts attempts) {
    // A source that this worker does not know is no one document's fault.
    sources.open(run);
    Map<String, DocumentState> states =
        ports.documents().states(run.tenant(), items.stream().map(Item::id).toList());
    List<Staged> fetched = new ArrayList<>();
    int unavailable = 0;
    for (Item item : items) {
      try {
        Connector.Fetched file =
            ask(run, "Fetching it", attempts, connector -> connector.fetch(item));
        fetched.add(
            staged(run, states.getOrDefault(item.id(), DocumentState.absent(item.id())), file));
      } catch (GannetException e) {
        fetched.add(new Staged.Failed(item.id(), Attempts.ofDocument(e)));
        unavailable += Attempts.isPassing(e) ? 1 : 0;
        if (unavailable == OUTAGE_AFTER && fetched.size() == OUTAGE_AFTER) {
          throw e;
        }
      }
    }
    return fetched;
  }

  private static Staged staged(Run run, DocumentState state, Connector.Fetched file) {
    String hash = Write.Body.hashOfFile(file.fileName(), file.bytes());
    boolean same =
        hash.equals(state.contentHash()) && run.request().mode() == RunRequest.Mode.INCREMENTAL;
    WriteResult.Status change =
        !state.live()
            ? WriteResult.Status.CREATED
            : same && !wasRepermissioned(run, state)
                ? WriteResult.Status.UNCHANGED
                : WriteResult.Status.UPDATED;
    Staged.Origin origin = new Staged.Origin(hash, file.stamp(), file.modifiedAt(), change);
    return same
        ? new Staged.Same(state.id(), origin)
        : new Staged.Raw(state.id(), origin, file.fileName(), file.bytes());
  }

  @Override
  public List<Generation> targets(TenantHead head) {
    return head.generations();
  }

  @Override
  public IngestReport publish(Run run, int number, Batch batch) {
    // This worker may know of a narrower ACL than the one that fetched the batch.
    sources.open(run);
    IngestReport report = new IngestReport();
    List<Write> writes = new ArrayList<>();
    Map<String, WriteResult.Status> changes = new HashMap<>();
    for (Staged document : batch.documents()) {
      switch (document) {
        case Staged.Failed failed -> report.add(WriteResult.failed(failed.id(), failed.cause()));
        case Staged.Same same -> {
          writes.add(put(run, same.id(), same.origin(), SourceJob::changedMeanwhile, List.of()));
          changes.put(same.id(), same.origin().change());
        }
        case Staged.Parsed parsed -> {
          writes.add(put(run, parsed.id(), parsed.origin(), parsed::content, parsed.passages()));
          changes.put(parsed.id(), parsed.origin().change());
        }
        case Staged.Raw _ ->
            throw new IllegalStateException("A batch is parsed before it is published");
      }
    }
    Receipt receipt = ports.writer().write(run.tenant(), Author.of(run), run.ticket(), writes);
    report.counts().add(Counts.Of.EMBEDDED, batch.embedded() + (long) receipt.embedded());
    for (WriteResult result : receipt.results()) {
      report.add(
          result.status() == WriteResult.Status.UNCHANGED
              ? new WriteResult(result.id(), requireNonNull(changes.get(result.id())), null)
              : result);
    }
    ports.ledger().completeBatch(run.id(), number, report);
    if (run.request().mode() == RunRequest.Mode.INCREMENTAL) {
      recordLag(run, batch, receipt);
    }
    return report;
  }

  /** An old file that is new to the source, or to Gannet, is not late by its whole age. */
  private static void recordLag(Run run, Batch batch, Receipt receipt) {
    Set<String> changed =
        receipt.results().stream()
            .filter(
                result ->
                    result.status() == WriteResult.Status.CREATED
                        || result.status() == WriteResult.Status.UPDATED)
            .map(WriteResult::id)
            .collect(Collectors.toSet());
    Instant now = Instant.now();
    batch
        .parsed()
        .filter(document -> changed.contains(document.id()))
        .map(document -> requireNonNullElse(document.origin().modifiedAt(), run.createdAt()))
        .map(changedAt -> changedAt.isBefore(run.changesSince()) ? run.changesSince() : changedAt)
        .forEach(changedAt -> LAG.record(Duration.between(changedAt, now)));
  }

  private static Write put(
      Run run,
      String id,
      Staged.Origin origin,
      Supplier<Content> content,
      List<Passages> passages) {
    Write.Body body =
        new Write.Body(
            origin.hash(),
            content,
            origin.stamp(),
            origin.modifiedAt(),
            passages,
            run.request().mode() == RunRequest.Mode.FORCE);
    return new Write.Put(id, body, requireNonNull(run.acl()), Metadata.EMPTY, null, null);
  }

  private static Content changedMeanwhile() {
    throw new GannetException(
        ErrorCode.SOURCE_CONFLICT, "An earlier run changed it meanwhile; retry it.");
  }

  @Override
  public void conclude(Run run, Attempts attempts) {
    if (run.request().kind() == RunRequest.Kind.DOCUMENT
        && run.counts().get(Counts.Of.LISTED) == 0) {
      ports.ledger().addMissing(run.id(), List.of(requireNonNull(run.request().subject())));
      sweeps.deleteMissing(run, null, attempts);
    } else if (run.request().isScan() && run.listing().state() == Run.Listing.State.COMPLETE) {
      sweeps.retire(run, sources.open(run).connector(), attempts);
    }
  }
}
