package dev.gannet.core.schedule;

import dev.gannet.core.catalog.ScheduleIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The schedule file, checked as a whole.
 *
 * @param prunes whether the file's schedules that it no longer has are deleted
 */
public record ScheduleFile(boolean prunes, List<ScheduleInput> entries) {
  List<String> applyTo(Scheduler scheduler, ScheduleIds ids, List<Scheduler.Description> existing) {
    Map<String, ScheduleState> before = new TreeMap<>();
    existing.forEach(found -> before.put(found.state().schedule().id(), found.state()));
    List<String> done = new ArrayList<>();
    for (ScheduleInput entry : entries) {
      String id = entry.schedule().id();
      ids.add(entry.schedule().source().tenant(), id);
      done.add(id + ": " + apply(scheduler, entry, before.remove(id)));
    }
    before.forEach(
        (id, state) -> {
          if (state.ownedByFile() && prunes) {
            scheduler.delete(id);
            ids.remove(state.schedule().source().tenant(), id);
            done.add(id + ": deleted");
          }
        });
    return done;
  }

  private static String apply(
      Scheduler scheduler, ScheduleInput entry, @Nullable ScheduleState before) {
    ScheduleState declared = ScheduleState.of(entry, true);
    if (before == null && (scheduler.create(declared) || scheduler.takeOver(declared))) {
      return "created";
    }
    String id = entry.schedule().id();
    if (scheduler.describe(id).filter(found -> found.state().ownedByFile()).isEmpty()) {
      return "skipped, because a schedule that the file does not own has this id";
    }
    // Even if nothing seems to differ, to undo what was edited in Temporal's UI.
    return scheduler.update(id, state -> state.syncedTo(entry)).state().equals(before)
        ? "unchanged"
        : "updated";
  }
}
