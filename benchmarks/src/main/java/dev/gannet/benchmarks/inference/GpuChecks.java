package dev.gannet.benchmarks.inference;

import static java.util.Objects.requireNonNull;

import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.benchmarks.http.GannetProcess;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.core.error.GannetException;
import dev.gannet.runtime.Setting;
import java.io.Closeable;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that a back end is right on its device, and notes each outcome in the report. */
final class GpuChecks {
  private static final int COMPARED = 128;
  private static final double LEAST_COSINE = 0.999;

  /** 16-bit floats cannot tell logits apart that are closer than this. */
  private static final double TIE = 0.05;

  /** Room for a few passages, and far from enough for a full batch. */
  private static final long LEFT_FREE = 512 << 20;

  /** Likewise for ONNX Runtime, which takes its buffers as it loads. */
  static final int MODEL_MEGABYTES = 160;

  private static final int FLOOD = 4096;

  private final Map<Work, List<float[]>> references = new EnumMap<>(Work.class);
  private final Report report;
  private boolean failed;

  /** {@code reference} runs on the CPU at full precision. */
  GpuChecks(InProcess reference, Report report) {
    this.report = report;
    for (Work work : Work.values()) {
      references.put(work, reference.results(work, COMPARED, true));
    }
  }

  boolean failed() {
    return failed;
  }

  void verdict(String engine, boolean passed, String what) {
    failed |= !passed;
    report.announce((passed ? "PASS " : "FAIL ") + engine + ": " + what);
  }

  /** Starts the real command with every GPU hidden from it. */
  void refusesWithoutGpu(String engine, Map<Setting, String> settings, Workspace workspace)
      throws IOException {
    Map<Setting, String> demanding = new HashMap<>(settings);
    demanding.put(Setting.DEVICE, "cuda");
    ProcessBuilder serve =
        GannetProcess.command(demanding, workspace.folder().resolve("no-gpu"))
            .redirectErrorStream(true);
    serve.environment().put("CUDA_VISIBLE_DEVICES", "");
    Process process = workspace.start(serve);
    String answer =
        process
            .inputReader()
            .lines()
            .filter(line -> line.matches("(?i)gannet\\b.*"))
            .findFirst()
            .orElse("no message");
    verdict(
        engine,
        answer.contains("`device` is cuda") && process.onExit().join().exitValue() != 0,
        "with no GPU in sight, serve says \"" + answer + "\"");
  }

  /**
   * To be run first, before the back end has buffers of its own. Without a filler, nothing runs
   * out.
   */
  void survivesFullMemory(InProcess engine, @Nullable InferencePeer filler) throws IOException {
    List<float[]> vectors;
    try (Closeable _ = filler == null ? () -> {} : filler.fillGpu(LEFT_FREE)) {
      vectors = engine.embedAtOnce(filler == null ? COMPARED : FLOOD);
    } catch (GannetException e) {
      verdict(
          engine.name(), false, "with the GPU's memory full, a request failed: " + e.getMessage());
      return;
    }
    long splits = engine.inference().counts().splits();
    double cosine = Agreement.leastCosine(vectors, requireNonNull(references.get(Work.PASSAGE)));
    verdict(
        engine.name(),
        cosine >= LEAST_COSINE && (splits > 0 || filler == null),
        String.format(
            Locale.ROOT,
            "with %s, %d batches were split and all %d texts answered (least cosine %.6f)",
            filler == null ? "no GPU memory taken" : "too little GPU memory for a full batch",
            splits,
            vectors.size(),
            cosine));
  }

  void agreesWithTheCpu(InProcess engine) {
    for (Work work : Work.values()) {
      List<float[]> reference = requireNonNull(references.get(work));
      List<float[]> alone = engine.results(work, COMPARED, false);
      List<float[]> batched = engine.results(work, COMPARED, true);
      boolean logits = work == Work.PAIR;
      double worst =
          logits
              ? Math.max(
                  Agreement.widestSwap(alone, reference), Agreement.widestSwap(batched, reference))
              : Math.min(
                  Agreement.leastCosine(alone, reference),
                  Agreement.leastCosine(batched, reference));
      verdict(
          engine.name(),
          logits ? worst <= TIE : worst >= LEAST_COSINE,
          String.format(
              Locale.ROOT,
              "%s, alone and batched: %s %.6f; batching moves a value by at most %.1e",
              work.label(),
              logits
                  ? "the CPU's order holds for logits further apart than"
                  : "least cosine to the CPU",
              worst,
              Agreement.largestDifference(alone, batched)));
    }
  }
}
