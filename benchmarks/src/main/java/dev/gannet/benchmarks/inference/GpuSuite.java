package dev.gannet.benchmarks.inference;

import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.http.GannetProcess;
import dev.gannet.benchmarks.report.Output;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.cli.terminal.LocalTerminal;
import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.error.GannetException;
import dev.gannet.inference.InferenceSettings;
import dev.gannet.inference.device.CudaDriver;
import dev.gannet.inference.device.Placement;
import dev.gannet.runtime.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks each back end on a GPU, and times it beside PyTorch. It exits with 1 if a check fails. */
@Command(
    name = "gpu",
    description = "Correctness and speed on a GPU, beside sentence-transformers in half precision.")
public final class GpuSuite implements Callable<Integer> {
  private static final String PEER = "sentence-transformers";

  @Mixin private InferenceOptions options;
  @Mixin private Output output;

  @Option(
      names = "--on-cpu",
      description =
          "Rehearse the checks on the CPU at full precision. It shows nothing about a GPU.")
  private boolean onCpu;

  private final Terminal terminal = new LocalTerminal();

  @Override
  public Integer call() throws IOException {
    String where = onCpu ? "the CPU, as a rehearsal" : gpu();
    Texts texts = options.texts();
    Report report = output.report("gpu", terminal);
    report.version("gannet", Report.gannetVersion());
    GpuChecks checks;
    try (InProcess reference =
        new InProcess(
            "reference",
            options.settings(InferenceSettings.Library.ONNX, Placement.Device.CPU, false),
            texts,
            terminal)) {
      report.note("%s", reference.setting());
      checks = new GpuChecks(reference, report);
    }
    try (Workspace workspace = new Workspace()) {
      List<InferencePeer> peers = new ArrayList<>();
      try {
        peers.add(new InferencePeer(PEER, !onCpu, options, texts, workspace));
        report.version(PEER, peers.getFirst().version());
      } catch (IOException e) {
        report.missing(PEER, GannetException.reason(e));
      }
      List<Contender> ours = new ArrayList<>();
      for (InferenceSettings.Library library : InferenceSettings.Library.values()) {
        String name = "gannet-" + library.name().toLowerCase(Locale.ROOT);
        InProcess engine;
        try {
          engine = workspace.own(new InProcess(name, settings(library), texts, terminal));
        } catch (GannetException e) {
          report.missing(name, e.getMessage());
          continue;
        }
        Placement placement = engine.inference().placement();
        checks.verdict(name, placement.isGpu() != onCpu, placement.explanation());
        checks.refusesWithoutGpu(name, settings(library), workspace);
        Map<Setting, String> cramped = new HashMap<>(settings(library));
        cramped.put(Setting.GPU_MEMORY_MB, Integer.toString(GpuChecks.MODEL_MEGABYTES));
        try (InProcess small = new InProcess(name, cramped, texts, terminal)) {
          checks.survivesFullMemory(small, onCpu || peers.isEmpty() ? null : peers.getFirst());
        }
        checks.agreesWithTheCpu(engine);
        ours.add(engine);
      }
      if (ours.isEmpty()) {
        throw new IOException("no back end runs on " + where + "; see docs/models.md");
      }
      if (ours.getFirst().name().endsWith("onnx")) {
        ours.add(
            new OverHttp(
                new GannetProcess(settings(InferenceSettings.Library.ONNX), workspace), texts));
      }
      new Race(ours, peers, options.seconds, terminal)
          .run(onCpu ? List.of(1, 16) : List.of(1, 16, 256), report);
    }
    report.finishWithBars("Inference on " + where + ": texts a second", "case", "per_second");
    return checks.failed() ? 1 : 0;
  }

  private static String gpu() throws IOException {
    return String.join(" and ", CudaDriver.gpus());
  }

  private Map<Setting, String> settings(InferenceSettings.Library library) {
    return options.settings(library, onCpu ? Placement.Device.CPU : Placement.Device.CUDA, !onCpu);
  }
}
