package dev.gannet.benchmarks.ann;

import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.benchmarks.report.Rounds;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.error.GannetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.lucene.util.Version;

/** Builds the engines one after another, each on one thread. */
final class Contenders {
  static final String GANNET = "gannet";
  static final String COMPACT = "gannet-compact";
  static final String LUCENE = "lucene";
  static final List<String> PEERS =
      List.of(LUCENE, "symphonyqg", "qdrant", "hnswlib", "hnswlib-java");

  /** A built engine. */
  record Contender(String name, AnnEngine engine, double buildSeconds) {
    boolean isGannet() {
      return name.startsWith(GANNET);
    }
  }

  private final Vectors data;
  private final Workspace workspace;
  private final Report report;
  private final Terminal terminal;
  private final List<Contender> built = new ArrayList<>();

  private Contenders(Vectors data, Workspace workspace, Report report, Terminal terminal) {
    this.data = data;
    this.workspace = workspace;
    this.report = report;
    this.terminal = terminal;
  }

  /** A peer that cannot be built is reported as missing, and left out. */
  static List<Contender> build(
      List<String> peers, Vectors data, Workspace workspace, Report report, Terminal terminal)
      throws IOException {
    Contenders contenders = new Contenders(data, workspace, report, terminal);
    contenders.buildGannet();
    for (String peer : peers) {
      try {
        contenders.buildPeer(peer);
      } catch (IOException e) {
        report.missing(peer, GannetException.reason(e));
      }
    }
    return contenders.built;
  }

  private void buildGannet() throws IOException {
    long startedAt = System.nanoTime();
    GannetAnn.write(workspace, data);
    double written = Rounds.secondsSince(startedAt);
    for (String name : List.of(GANNET, COMPACT)) {
      long openingAt = System.nanoTime();
      add(
          name,
          Report.gannetVersion(),
          GannetAnn.open(workspace, data, name.equals(GANNET)),
          written + Rounds.secondsSince(openingAt));
    }
  }

  private void buildPeer(String name) throws IOException {
    long startedAt = System.nanoTime();
    switch (name) {
      case LUCENE ->
          add(
              name,
              "Lucene " + Version.LATEST,
              LuceneAnn.build(workspace, data),
              Rounds.secondsSince(startedAt));
      case "hnswlib-java" ->
          add(name, HnswlibJava.VERSION, HnswlibJava.build(data), Rounds.secondsSince(startedAt));
      default -> {
        PythonPeer peer = new PythonPeer(name, data, workspace);
        add(name, peer.version(), peer, peer.buildSeconds());
      }
    }
  }

  private void add(String name, String version, AnnEngine engine, double seconds) {
    built.add(new Contender(name, engine, seconds));
    report.version(name, version);
    terminal.note(String.format(Locale.ROOT, "Built %s in %.1f s", name, seconds));
  }
}
