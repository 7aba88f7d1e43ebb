package dev.gannet.ingest.step;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.catalog.DocumentState;
import dev.gannet.core.catalog.SourceCatalog.Source;
import dev.gannet.core.ingestion.Counts;
import dev.gannet.core.ingestion.IngestReport;
import dev.gannet.core.ingestion.Run;
import dev.gannet.core.ingestion.RunRequest;
import dev.gannet.core.write.Author;
import dev.gannet.core.write.Receipt;
import dev.gannet.core.write.RetirementPolicy;
import dev.gannet.core.write.Write;
import dev.gannet.ingest.source.Connector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The passes of a sync over the documents that its source already has, a page at a time. */
final class SourceSweeps {
  private static final int PAGE = 4000;

  private final Ports ports;

  SourceSweeps(Ports ports) {
    this.ports = ports;
  }

  /**
   * Applies the ACL before anything is read, so that it also reaches files that are corrupt,
   * unreadable or held.
   */
  void beforeListing(Run run, Source source, Attempts attempts) {
    // Until a whole sync ends well, so that an interrupted one cannot talk the next out of a hold.
    ports.sources().save(run, isWhole(run) ? source.holding(sizeBefore(run, source)) : source);
    eachPage(
        run,
        attempts,
        states -> {
          List<Write> patches =
              states.stream()
                  .filter(state -> !requireNonNull(state.attributes()).acl().equals(source.acl()))
                  .<Write>map(state -> new Write.Patch(state.id(), source.acl(), null, null))
                  .toList();
          if (!patches.isEmpty()) {
            write(run, patches);
          }
        });
  }

  /** Deletes what a complete listing lacks, or holds the deletions if they are too many. */
  void retire(Run run, Connector connector, Attempts attempts) {
    eachPage(run, attempts, states -> findMissing(run, connector, states));
    Source source =
        ports
            .sources()
            .find(run.tenant(), run.request().connection())
            .orElseThrow(() -> Run.ended(run.id()));
    if (run.request().kind() == RunRequest.Kind.SYNC && run.request().subject() != null) {
      deleteMissing(run, run.request().subject(), attempts);
    }
    int size = sizeBefore(run, source);
    if (!run.request().confirmsDeletions()
        && RetirementPolicy.holds(Math.toIntExact(ports.ledger().countMissing(run.id())), size)) {
      ports.ledger().hold(run.id());
      ports.sources().save(run, source.holding(size));
    } else {
      deleteMissing(run, null, attempts);
      if (isWhole(run)) {
        ports.sources().save(run, source.holding(0));
      }
    }
  }

  private void findMissing(Run run, Connector connector, List<DocumentState> states) {
    Set<String> missing =
        states.stream()
            .filter(
                state -> state.tickets().content() < run.ticket() && connector.covers(state.id()))
            .map(DocumentState::id)
            .collect(Collectors.toCollection(HashSet::new));
    if (!missing.isEmpty()) {
      missing.removeAll(ports.ledger().listed(run.id(), missing).keySet());
    }
    if (!missing.isEmpty()) {
      ports
          .ledger()
          .addMissing(
              run.id(),
              run.request().hasOwnScope() ? ports.ledger().inScope(run, missing) : missing);
    }
  }

  /** With {@code heldBy}, deletes only those that that run held. */
  void deleteMissing(Run run, @Nullable String heldBy, Attempts attempts) {
    for (List<String> ids = ports.ledger().missing(run.id(), heldBy, PAGE);
        !ids.isEmpty();
        ids = ports.ledger().missing(run.id(), heldBy, PAGE)) {
      attempts.check();
      IngestReport report = new IngestReport();
      report.add(write(run, ids.stream().<Write>map(id -> new Write.Delete(id, null)).toList()));
      ports.ledger().settleMissing(run.id(), ids, report);
    }
  }

  /** The size that a loss is measured against: files added since must not make it look small. */
  private int sizeBefore(Run run, Source source) {
    long now = ports.documents().countOfSource(run.tenant(), source.name());
    int size = Math.toIntExact(Math.max(0, now - run.counts().get(Counts.Of.CREATED)));
    return source.sizeWhenHeld() > 0 ? Math.min(source.sizeWhenHeld(), size) : size;
  }

  private static boolean isWhole(Run run) {
    return !run.request().hasOwnScope()
        && (run.request().kind() == RunRequest.Kind.SYNC || run.request().subject() == null);
  }

  private void eachPage(Run run, Attempts attempts, Consumer<List<DocumentState>> action) {
    String after = "";
    while (true) {
      attempts.check();
      List<DocumentState> page =
          ports.documents().statesOfSource(run.tenant(), run.request().connection(), after, PAGE);
      action.accept(page);
      if (page.size() < PAGE) {
        return;
      }
      after = page.getLast().id();
    }
  }

  private Receipt write(Run run, List<Write> writes) {
    return ports.writer().write(run.tenant(), Author.of(run), run.ticket(), writes);
  }
}
