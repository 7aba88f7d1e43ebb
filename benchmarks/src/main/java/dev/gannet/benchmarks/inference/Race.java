package dev.gannet.benchmarks.inference;

import static java.util.Objects.requireNonNull;

import dev.gannet.benchmarks.http.Load;
import dev.gannet.benchmarks.report.Report;
import dev.gannet.core.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Times contenders in alternating rounds, and reports each of Gannet's rates as a ratio to each
 * peer's.
 */
record Race(List<Contender> ours, List<InferencePeer> peers, double seconds, Progress progress) {
  private static final int ROUNDS = 3;
  private static final int WARM_UP_ROUNDS = 10;
  private static final int RERANKED_PASSAGES = 20;

  /** Each kind of work at each number of callers, and then a search's reranking. */
  void run(List<Integer> callers, Report report) throws IOException {
    for (Contender contender : ours) {
      // Until the compiler has done its work on the request path.
      contender.time(Work.QUERY, callers.getLast(), 1, WARM_UP_ROUNDS * seconds);
    }
    for (Work work : Work.values()) {
      for (int count : callers) {
        heat(
            work.label() + (count == 1 ? ", alone" : ", " + count + " callers"),
            work,
            count,
            1,
            report);
      }
    }
    heat(
        "rerank " + RERANKED_PASSAGES + " passages, alone",
        Work.PAIR,
        1,
        RERANKED_PASSAGES,
        report);
  }

  private void heat(String name, Work work, int callers, int texts, Report report)
      throws IOException {
    Map<Contender, List<Load>> rounds = new LinkedHashMap<>();
    for (int round = -1; round < ROUNDS; round++) {
      progress.update(name, round + 1, ROUNDS + 1);
      for (Contender contender : Stream.concat(ours.stream(), peers.stream()).toList()) {
        Load load = contender.time(work, callers, texts, round < 0 ? seconds / 2 : seconds);
        if (round >= 0) {
          rounds.computeIfAbsent(contender, _ -> new ArrayList<>()).add(load);
        }
      }
    }
    for (Map.Entry<Contender, List<Load>> result : rounds.entrySet()) {
      Load load = Load.combine(result.getValue());
      ObjectNode row =
          Report.row()
              .put("engine", result.getKey().name())
              .put("case", name)
              .put("per_second", load.perSecond());
      row.put("p50_ms", load.millisAt(50)).put("p99_ms", load.millisAt(99));
      if (result.getKey() instanceof InferencePeer peer) {
        row.put("batch", peer.bestBatch(work, callers, texts));
      } else {
        for (InferencePeer peer : peers) {
          row.put(
              "times_" + peer.name().replace('-', '_'),
              load.perSecond() / Load.combine(requireNonNull(rounds.get(peer))).perSecond());
        }
      }
      report.add(row);
    }
  }
}
