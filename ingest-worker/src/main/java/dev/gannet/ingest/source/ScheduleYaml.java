package dev.gannet.ingest.source;

import dev.gannet.core.Names;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.ingestion.Connections;
import dev.gannet.core.schedule.ScheduleFile;
import dev.gannet.core.schedule.ScheduleInput;
import dev.gannet.core.schedule.Schedules;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Reads the schedule file. */
public final class ScheduleYaml {
  private ScheduleYaml() {}

  /** Throws for the first fault, naming its entry and field. */
  public static ScheduleFile read(Path file, Connections connections) {
    AtomicBoolean prunes = new AtomicBoolean();
    Set<String> ids = new HashSet<>();
    Function<JsonNode, ScheduleInput> entry =
        fields -> {
          ScheduleInput input =
              ScheduleInput.read(
                  fields, "id", tenant -> tenant == null ? "DEFAULT" : Names.tenant(tenant));
          Schedules.requireConnector(connections, input.schedule());
          if (!ids.add(input.schedule().id())) {
            throw GannetException.invalid("id", "is used twice.");
          }
          return input;
        };
    List<ScheduleInput> entries =
        YamlFile.entries(file, "schedules", entry, List.of("prune"), in -> prunes.set(in.bool()));
    return new ScheduleFile(prunes.get(), entries);
  }
}
