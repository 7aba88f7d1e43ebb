package dev.gannet.core.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.gannet.core.Limits;
import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import dev.gannet.core.catalog.ScheduleIds;
import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Connections;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The rules for schedules that the API owns, and for the actions on all. Every method blocks. */
public final class Schedules {
  private static final Duration LONGEST_BACKFILL = Duration.ofDays(31);

  private final Supplier<Scheduler> scheduler;
  private final ScheduleIds ids;
  private final Connections connections;
  private volatile Set<String> reserved = Set.of();

  /** {@code scheduler} throws if there is none. */
  public Schedules(Supplier<Scheduler> scheduler, ScheduleIds ids, Connections connections) {
    this.scheduler = scheduler;
    this.ids = ids;
    this.connections = connections;
  }

  /** Keeps the schedule file's ids from the API, even before they have reached the scheduler. */
  public void reserve(ScheduleFile file) {
    reserved =
        file.entries().stream().map(entry -> entry.schedule().id()).collect(Collectors.toSet());
  }

  public Scheduler.Description create(Caller caller, ScheduleInput input) {
    Schedule schedule = input.schedule();
    requireAdminForScope(caller, schedule);
    Scheduler target = scheduler.get();
    requireConnector(connections, schedule);
    String tenant = schedule.source().tenant();
    List<String> own = ids.list(tenant);
    if (own.size() >= Limits.SCHEDULES && !own.contains(schedule.id())) {
      throw new GannetException(
          ErrorCode.QUOTA_EXCEEDED,
          "A tenant may have " + Limits.SCHEDULES + " schedules; delete one.");
    }
    if (!reserved.contains(schedule.id()) && target.describe(schedule.id()).isEmpty()) {
      ids.add(tenant, schedule.id());
      if (target.create(ScheduleState.of(input, false))) {
        return get(caller, schedule.id());
      }
    }
    throw new GannetException(
        ErrorCode.SCHEDULE_ALREADY_EXISTS,
        "The schedule ID `" + schedule.id() + "` is unavailable; choose another ID.");
  }

  public Scheduler.Description get(Caller caller, String id) {
    Scheduler target = scheduler.get();
    return Optional.of(id)
        .filter(Schedule::isId)
        .flatMap(target::describe)
        .filter(found -> isFor(caller, found.state()))
        .orElseThrow(() -> Schedule.notFound(id));
  }

  /** Those of all the caller's tenants, in the order of their ids. */
  public List<Scheduler.Description> list(Caller caller) {
    Scheduler target = scheduler.get();
    return caller.tenants().stream()
        .flatMap(tenant -> ids.list(tenant).stream())
        .distinct()
        .sorted()
        .flatMap(id -> target.describe(id).stream())
        .filter(found -> isFor(caller, found.state()))
        .toList();
  }

  public Scheduler.Description patch(Caller caller, String id, JsonNode patch) {
    return update(
        caller,
        id,
        state -> {
          requireOwnedByApi(state);
          requireAdminForScope(caller, state.schedule());
          ScheduleInput input = ScheduleJson.patched(state.schedule(), patch);
          requireAdminForScope(caller, input.schedule());
          // So that a schedule whose connector has gone can still be paused.
          if (!input
              .schedule()
              .source()
              .connection()
              .equals(state.schedule().source().connection())) {
            requireConnector(connections, input.schedule());
          }
          ScheduleState next = state.withSchedule(input.schedule());
          if (input.paused() != null) {
            return next.withPause(input.paused(), requireNonNullElse(input.note(), ""));
          }
          return patch.has("note") ? next.withNote(requireNonNullElse(input.note(), "")) : next;
        });
  }

  public Scheduler.Description setPaused(
      Caller caller, String id, boolean paused, @Nullable String note) {
    if (note != null && note.length() > ScheduleInput.LONGEST_NOTE) {
      throw GannetException.invalid(
          "note", "must be at most " + ScheduleInput.LONGEST_NOTE + " characters.");
    }
    return update(caller, id, state -> state.withPause(paused, requireNonNullElse(note, "")));
  }

  private Scheduler.Description update(
      Caller caller, String id, UnaryOperator<ScheduleState> change) {
    get(caller, id);
    return scheduler
        .get()
        .update(
            id,
            state -> {
              if (!isFor(caller, state)) {
                throw Schedule.notFound(id);
              }
              return change.apply(state);
            });
  }

  public Scheduler.Description trigger(Caller caller, String id) {
    get(caller, id);
    scheduler.get().trigger(id);
    return get(caller, id);
  }

  /** Both times are RFC 3339, with their offset. */
  public Scheduler.Description backfill(
      Caller caller, String id, @Nullable String startAt, @Nullable String endAt) {
    get(caller, id);
    Instant start = instant("start_at", startAt);
    Instant end = instant("end_at", endAt);
    if (!end.isAfter(start) || Duration.between(start, end).compareTo(LONGEST_BACKFILL) > 0) {
      throw GannetException.invalid("end_at", "must be after `start_at`, by at most 31 days.");
    }
    scheduler.get().backfill(id, start, end);
    return get(caller, id);
  }

  public void delete(Caller caller, String id) {
    ScheduleState state = get(caller, id).state();
    requireOwnedByApi(state);
    scheduler.get().delete(id);
    ids.remove(state.schedule().source().tenant(), id);
  }

  /** Every schedule of this installation. */
  public List<Scheduler.Description> all() {
    Scheduler target = scheduler.get();
    return ids.list(null).stream().flatMap(id -> target.describe(id).stream()).toList();
  }

  /** Writes each schedule as it is, which encrypts it with the present key. */
  public void rewriteAll() {
    all()
        .forEach(
            found ->
                scheduler.get().update(found.state().schedule().id(), UnaryOperator.identity()));
  }

  /** Deletes those that the API owns, which would otherwise bring a deleted tenant back. */
  public void deleteAll(String tenant) {
    Caller admin = new Caller(List.of(tenant), Role.ADMIN, Principals.ANYONE, false);
    if (!ids.list(tenant).isEmpty()) {
      list(admin).stream()
          .filter(found -> !found.state().ownedByFile())
          .forEach(found -> delete(admin, found.state().schedule().id()));
    }
  }

  /** Makes the scheduler match the file, and returns a line for each thing that it did. */
  public List<String> sync(ScheduleFile file) {
    reserve(file);
    return file.applyTo(scheduler.get(), ids, all());
  }

  public static void requireConnector(Connections connections, Schedule schedule) {
    try {
      connections.requireEnabled(schedule.source().tenant(), schedule.source().connection());
    } catch (GannetException _) {
      throw GannetException.invalid(
          "source.connection_id",
          "must name an enabled connector of tenant `"
              + schedule.source().tenant()
              + "` in the connector file.");
    }
  }

  private static boolean isFor(Caller caller, ScheduleState state) {
    return caller.tenants().contains(state.schedule().source().tenant());
  }

  private static void requireAdminForScope(Caller caller, Schedule schedule) {
    if (schedule.source().scope() != null) {
      caller.require(Role.ADMIN);
    }
  }

  private static void requireOwnedByApi(ScheduleState state) {
    if (state.ownedByFile()) {
      throw new GannetException(
          ErrorCode.SCHEDULE_READ_ONLY,
          "The schedule file owns `"
              + state.schedule().id()
              + "`; change it there. It can still be paused and triggered.");
    }
  }

  private static Instant instant(String field, @Nullable String text) {
    try {
      OffsetDateTime time = OffsetDateTime.parse(requireNonNullElse(text, ""));
      if (time.getYear() >= 2000 && time.getYear() <= 2100) {
        return time.toInstant();
      }
    } catch (DateTimeParseException _) {
      // Reported below, like a year out of range.
    }
    throw GannetException.invalid(
        field, "must be a time of this century with its offset, such as 2030-01-31T01:00:00Z.");
  }
}
