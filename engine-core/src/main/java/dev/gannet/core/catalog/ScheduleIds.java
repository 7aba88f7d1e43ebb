package dev.gannet.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Port: the ids under which schedules may exist. Every method blocks. */
public interface ScheduleIds {
  void add(String tenant, String id);

  void remove(String tenant, String id);

  /** In order. No tenant means every tenant. */
  List<String> list(@Nullable String tenant);
}
