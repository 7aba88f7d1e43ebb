package dev.gannet.core.schedule;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that can be set of a schedule.
 *
 * @param note the reason for the last pause or unpause, whoever made it; may be empty
 */
public record ScheduleState(Kept kept, boolean paused, String note) {
  /**
   * What Gannet keeps with a schedule.
   *
   * @param pausedInFile null unless the schedule file owns it
   * @param intendedPause the note of the last pause that Gannet was asked for
   */
  public record Kept(
      Schedule schedule, @Nullable Boolean pausedInFile, @Nullable String intendedPause) {}

  static ScheduleState of(ScheduleInput input, boolean fromFile) {
    boolean paused = Boolean.TRUE.equals(input.paused());
    return new ScheduleState(new Kept(input.schedule(), fromFile ? paused : null, null), false, "")
        .withPause(paused, requireNonNullElse(input.note(), ""));
  }

  public Schedule schedule() {
    return kept.schedule();
  }

  public boolean ownedByFile() {
    return kept.pausedInFile() != null;
  }

  /** A pause made elsewhere, by a failure or in Temporal's UI, brings a note of its own. */
  public boolean pauseIsIntended() {
    return paused && note.equals(kept.intendedPause());
  }

  ScheduleState withPause(boolean wanted, String reason) {
    return new ScheduleState(
        new Kept(schedule(), kept.pausedInFile(), wanted ? reason : null), wanted, reason);
  }

  ScheduleState withNote(String text) {
    return pauseIsIntended() ? withPause(true, text) : new ScheduleState(kept, paused, text);
  }

  ScheduleState withSchedule(Schedule schedule) {
    return new ScheduleState(
        new Kept(schedule, kept.pausedInFile(), kept.intendedPause()), paused, note);
  }

  /**
   * The file's {@code paused} counts only when it changes, so a pause made in an incident stays.
   */
  ScheduleState syncedTo(ScheduleInput entry) {
    ScheduleState declared = of(entry, true);
    return Objects.equals(declared.kept.pausedInFile(), kept.pausedInFile())
        ? withSchedule(entry.schedule())
        : declared;
  }
}
