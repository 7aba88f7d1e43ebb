package dev.gannet.benchmarks.inference;

import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.http.GannetProcess;
import dev.gannet.benchmarks.report.Output;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.cli.terminal.LocalTerminal;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.InferenceSettings;
import dev.gannet.inference.device.Placement;
import dev.gannet.runtime.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Times embedding and reranking on the CPU, in process and over HTTP. */
@Command(
    name = "inference",
    description =
        "Embedding and reranking on the CPU, beside sentence-transformers and the ONNX export.")
public final class InferenceSuite implements Callable<Integer> {
  private static final int COMPARED = 64;
  private static final int COMPARED_QUERIES = 512;
  private static final int CALLERS = 32;

  @Mixin private InferenceOptions options;
  @Mixin private Output output;

  private final Terminal terminal = new LocalTerminal();

  @Override
  public Integer call() throws IOException {
    Texts texts = options.texts();
    Report report = output.report("inference", terminal);
    report.version("gannet", Report.gannetVersion());
    try (Workspace workspace = new Workspace()) {
      Map<Setting, String> settings =
          options.settings(InferenceSettings.Library.ONNX, Placement.Device.CPU, true);
      InProcess gannet = workspace.own(new InProcess("gannet", settings, texts, terminal));
      report.note("%s", gannet.setting());
      List<InferencePeer> peers = new ArrayList<>();
      for (String name : List.of("sentence-transformers", "onnx-export")) {
        try {
          peers.add(new InferencePeer(name, false, options, texts, workspace));
          report.version(name, peers.getLast().version());
          compare(gannet, peers.getLast(), report);
        } catch (IOException e) {
          report.missing(name, GannetException.reason(e));
        }
      }
      OverHttp http = new OverHttp(new GannetProcess(settings, workspace), texts);
      new Race(List.of(gannet, http), peers, options.seconds, terminal)
          .run(List.of(1, CALLERS), report);
    }
    report.finishWithBars("Inference on the CPU: texts a second", "case", "per_second");
    return 0;
  }

  private static void compare(InProcess gannet, InferencePeer peer, Report report)
      throws IOException {
    report.note(
        "Against %s: least cosine %.4f for queries and %.4f for passages; logits differ by at most"
            + " %.2f.",
        peer.name(),
        Agreement.leastCosine(
            gannet.results(Work.QUERY, COMPARED_QUERIES, true),
            peer.results(Work.QUERY, COMPARED_QUERIES)),
        Agreement.leastCosine(
            gannet.results(Work.PASSAGE, COMPARED, true), peer.results(Work.PASSAGE, COMPARED)),
        Agreement.largestDifference(
            gannet.results(Work.PAIR, COMPARED, true), peer.results(Work.PAIR, COMPARED)));
  }
}
