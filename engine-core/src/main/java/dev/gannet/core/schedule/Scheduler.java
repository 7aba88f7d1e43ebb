package dev.gannet.core.schedule;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Port: what keeps schedules and fires them. Every method blocks. */
public interface Scheduler {
  /** One firing. */
  record Action(Instant scheduledAt, Instant startedAt, String workflow) {}

  /** A schedule with its past and its future. */
  record Description(
      ScheduleState state,
      List<Instant> nextRuns,
      List<Action> recentActions,
      long totalRuns,
      long overlapSkips) {}

  /** Empty too if the id is that of a schedule which this installation cannot read. */
  Optional<Description> describe(String id);

  /** Returns false if the id is taken. */
  boolean create(ScheduleState state);

  /**
   * Overwrites a Gannet schedule that this installation cannot read, but not its pause. Returns
   * whether it did.
   */
  boolean takeOver(ScheduleState state);

  /** Applies {@code change} to the latest state, again if something else changed it meanwhile. */
  Description update(String id, UnaryOperator<ScheduleState> change);

  void trigger(String id);

  void backfill(String id, Instant start, Instant end);

  void delete(String id);
}
