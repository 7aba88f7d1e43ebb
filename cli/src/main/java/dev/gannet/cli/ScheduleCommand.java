package dev.gannet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.access.Caller;
import dev.gannet.core.access.Principals;
import dev.gannet.core.access.Role;
import dev.gannet.core.json.JsonInput;
import dev.gannet.core.schedule.ScheduleInput;
import dev.gannet.core.schedule.ScheduleJson;
import dev.gannet.core.schedule.ScheduleState;
import dev.gannet.core.schedule.Scheduler;
import dev.gannet.core.schedule.Schedules;
import dev.gannet.runtime.Gannet;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** One action of {@code gannet schedules}. Whoever can run it is an admin of the tenant. */
final class ScheduleCommand extends EngineCommand {
  /** What it does with its parameters. */
  private interface Action {
    void run(ScheduleCommand command, Gannet gannet, List<String> words);
  }

  @Command(
      description = "List, create and steer the schedules that sync connectors. Needs Temporal.",
      synopsisSubcommandLabel = "ACTION")
  private static final class Group {}

  @Option(names = "--json", description = "Print what the HTTP API would.")
  private boolean json;

  @Option(names = "--note", paramLabel = "TEXT", description = "The reason for a pause or unpause.")
  private @Nullable String note;

  private final Action action;
  private final List<CommandLine.Model.PositionalParamSpec> parameters = new ArrayList<>();

  private ScheduleCommand(Invocation invocation, Action action) {
    super(invocation);
    this.action = action;
  }

  static CommandLine create(Invocation invocation) {
    CommandLine group = new CommandLine(new Group());
    BiConsumer<String, Action> add =
        (usage, action) -> new ScheduleCommand(invocation, action).addTo(group, usage);
    add.accept(
        "list: List the tenant's schedules.",
        (c, gannet, _) -> c.printAll(schedules(gannet).list(c.caller())));
    add.accept(
        "show ID: Print one; --json has its times.",
        (c, gannet, words) -> c.print(schedules(gannet).get(c.caller(), words.getFirst())));
    add.accept(
        "sync: Apply the schedule file now.",
        (c, gannet, _) -> gannet.syncSchedules().forEach(c.terminal::result));
    add.accept(
        "create JSON: Create one from the body that the HTTP API takes.",
        (c, gannet, words) ->
            c.print(
                schedules(gannet)
                    .create(
                        c.caller(),
                        ScheduleInput.read(
                            tree(words.getFirst()), ScheduleJson.ID, c.caller()::tenant))));
    add.accept(
        "update ID JSON: Change the given fields.",
        (c, gannet, words) ->
            c.print(schedules(gannet).patch(c.caller(), words.getFirst(), tree(words.get(1)))));
    add.accept(
        "pause ID: Stop it firing.",
        (c, gannet, words) ->
            c.print(schedules(gannet).setPaused(c.caller(), words.getFirst(), true, c.note)));
    add.accept(
        "unpause ID: Let it fire again.",
        (c, gannet, words) ->
            c.print(schedules(gannet).setPaused(c.caller(), words.getFirst(), false, c.note)));
    add.accept(
        "trigger ID: Fire it now.",
        (c, gannet, words) -> c.print(schedules(gannet).trigger(c.caller(), words.getFirst())));
    add.accept(
        "backfill ID START END: Fire as it would have between two times, such as"
            + " 2030-01-31T00:00Z.",
        (c, gannet, words) ->
            c.print(
                schedules(gannet)
                    .backfill(c.caller(), words.getFirst(), words.get(1), words.get(2))));
    add.accept(
        "delete ID: Delete one that the schedule file does not own.",
        (c, gannet, words) -> schedules(gannet).delete(c.caller(), words.getFirst()));
    return group;
  }

  /** {@code usage} is the name, the parameters, a colon and the description. */
  private void addTo(CommandLine group, String usage) {
    List<String> words = List.of(usage.substring(0, usage.indexOf(':')).split(" ", -1));
    CommandLine line = new CommandLine(this);
    line.getCommandSpec().usageMessage().description(usage.substring(usage.indexOf(':') + 2));
    for (String label : words.subList(1, words.size())) {
      parameters.add(
          CommandLine.Model.PositionalParamSpec.builder()
              .index(String.valueOf(parameters.size()))
              .paramLabel(label)
              .arity("1")
              .required(true)
              .type(String.class)
              .build());
      line.getCommandSpec().addPositional(parameters.getLast());
    }
    group.addSubcommand(words.getFirst(), line);
  }

  @Override
  void check() {}

  @Override
  int run(Gannet gannet) {
    action.run(
        this, gannet, parameters.stream().<String>map(parameter -> parameter.getValue()).toList());
    return 0;
  }

  private static Schedules schedules(Gannet gannet) {
    return gannet.engine().schedules();
  }

  private static JsonNode tree(String json) {
    return JsonInput.read((json.isBlank() ? "null" : json).getBytes(UTF_8), JsonInput::tree);
  }

  private Caller caller() {
    return new Caller(List.of(common.tenant()), Role.ADMIN, Principals.ANYONE, false);
  }

  private void printAll(List<Scheduler.Description> all) {
    if (json) {
      terminal.result(new String(ScheduleJson.write(all), UTF_8));
    } else if (all.isEmpty()) {
      terminal.note("No schedules.");
    } else {
      all.forEach(this::print);
    }
  }

  private void print(Scheduler.Description found) {
    ScheduleState state = found.state();
    String next =
        found.nextRuns().isEmpty()
            ? "never"
            : found.nextRuns().getFirst().truncatedTo(ChronoUnit.SECONDS).toString();
    terminal.result(
        json
            ? new String(ScheduleJson.write(found), UTF_8)
            : "%s  %s  %s  %s  %d runs, %d skipped  %s"
                .formatted(
                    state.schedule().id(),
                    state.schedule().source().connection(),
                    state.ownedByFile() ? "config" : "api",
                    state.paused() ? "paused" : "next " + next,
                    found.totalRuns(),
                    found.overlapSkips(),
                    Terminal.printable(state.note()))
                .strip());
  }
}
