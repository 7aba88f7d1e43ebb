package dev.gannet.benchmarks.report;

import com.google.errorprone.annotations.FormatMethod;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One suite's results, as a table, JSON and a plot. Each names the machine and the versions. */
public final class Report {
  private final Path stem;
  private final @Nullable Path extraJson;
  private final Terminal terminal;
  private final String machine;
  private final Map<String, String> versions = new LinkedHashMap<>();
  private final List<ObjectNode> rows = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Report(Path stem, @Nullable Path extraJson, Terminal terminal) throws IOException {
    this.stem = stem;
    this.extraJson = extraJson;
    this.terminal = terminal;
    this.machine = Machine.describe();
  }

  /** A row's first field is {@code engine}. */
  public static ObjectNode row() {
    return Json.MAPPER.createObjectNode();
  }

  public static String gannetVersion() {
    return "Gannet " + Report.class.getPackage().getImplementationVersion();
  }

  /** Another report on the same engines. */
  public Report sequel(String name) throws IOException {
    Report next = new Report(stem.resolveSibling(name), null, terminal);
    next.versions.putAll(versions);
    return next;
  }

  public void add(ObjectNode row) {
    rows.add(row);
  }

  public void version(String engine, String version) {
    versions.put(engine, version);
  }

  public void missing(String engine, String reason) {
    announce("Missing: " + engine + " (" + reason + ")");
  }

  /** A note that is also shown at once. */
  public void announce(String note) {
    notes.add(note);
    terminal.note(note);
  }

  @FormatMethod
  public void note(String format, Object... values) {
    notes.add(String.format(Locale.ROOT, format, values));
  }

  /** Plots one column as bars, grouped by another. */
  public void finishWithBars(String title, String groupColumn, String valueColumn)
      throws IOException {
    Bars bars = new Bars();
    rows.stream()
        .filter(row -> row.has(valueColumn))
        .forEach(
            row ->
                bars.add(
                    row.path(groupColumn).asString(),
                    row.path("engine").asString(),
                    row.path(valueColumn).asDouble()));
    finish(title, bars::draw);
  }

  public void finish(String title, Consumer<Svg> plot) throws IOException {
    versions
        .keySet()
        .retainAll(
            rows.stream().map(row -> row.path("engine").asString()).collect(Collectors.toSet()));
    List<String> setting =
        List.of(
            machine + ", " + LocalDate.now(ZoneOffset.UTC),
            String.join(", ", new LinkedHashSet<>(versions.values())));
    List<String> lines =
        Stream.of(List.of(title), setting, List.of(""), table(), List.of(""), notes)
            .flatMap(List::stream)
            .toList();
    lines.forEach(terminal::result);
    Files.write(file(".txt"), lines);
    Svg svg = new Svg(title);
    plot.accept(svg);
    Files.writeString(file(".svg"), svg.finish(setting));
    List<String> objects =
        rows.stream()
            .map(
                row ->
                    row.deepCopy()
                        .put("version", versionOf(row.path("engine").asString()))
                        .put("machine", machine)
                        .toString())
            .toList();
    String json = "[\n" + String.join(",\n", objects) + "\n]\n";
    Files.writeString(file(".json"), json);
    if (extraJson != null) {
      Files.writeString(extraJson, json);
    }
    terminal.note("Wrote " + stem + ".txt, .json and .svg");
  }

  /**
   * A variant such as {@code gannet-default} has the version of the engine that it is named after.
   */
  private @Nullable String versionOf(String engine) {
    return versions.getOrDefault(engine, versions.get(engine.split("-", -1)[0]));
  }

  private Path file(String extension) {
    return Path.of(stem + extension);
  }

  private List<String> table() {
    List<StringBuilder> lines =
        Stream.generate(StringBuilder::new).limit(rows.size() + 1L).toList();
    for (String column :
        rows.stream().flatMap(row -> row.propertyNames().stream()).distinct().toList()) {
      List<String> cells =
          Stream.concat(Stream.of(column), rows.stream().map(row -> cell(row.path(column))))
              .toList();
      int width = cells.stream().mapToInt(String::length).max().orElseThrow();
      boolean text = rows.stream().anyMatch(row -> row.path(column).isString());
      for (int i = 0; i < cells.size(); i++) {
        String padding = " ".repeat(width - cells.get(i).length());
        lines.get(i).append(text ? cells.get(i) + padding : padding + cells.get(i)).append("  ");
      }
    }
    return lines.stream().map(line -> line.toString().stripTrailing()).toList();
  }

  private static String cell(JsonNode value) {
    return value.isFloatingPointNumber()
        ? number(value.asDouble())
        : value.isMissingNode() ? "" : value.asString();
  }

  static String number(double value) {
    return String.format(
        Locale.ROOT,
        value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : value > 1 ? "%.2f" : "%.4f",
        value);
  }
}
