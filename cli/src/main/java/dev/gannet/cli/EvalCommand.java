package dev.gannet.cli;

import dev.gannet.cli.eval.BeirFolder;
import dev.gannet.core.access.Principals;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.search.Relevance;
import dev.gannet.core.search.SearchRequest;
import dev.gannet.core.search.SearchService;
import dev.gannet.runtime.Gannet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Measure nDCG@10 and recall@100 on a BEIR folder, in a scratch tenant.")
final class EvalCommand extends EngineCommand {
  private static final int DEPTH = 100;

  @Parameters(
      paramLabel = "DIR",
      description = "Holds corpus.jsonl, queries.jsonl and qrels/test.tsv.")
  private Path folder;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "hybrid (default), keyword or vector.")
  private SearchRequest.@Nullable Mode mode;

  @Option(
      names = "--run",
      paramLabel = "FILE",
      description = "Write the ranked documents here, as a TREC run.")
  private @Nullable Path runFile;

  @Option(names = "--rerank", description = "Reorder the first hits with a cross-encoder.")
  private boolean rerank;

  @Mixin private LanguageOption language;

  EvalCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  void check() {
    language.given();
    BeirFolder beir = new BeirFolder(folder);
    Stream.of(beir.corpus(), beir.queriesFile(), beir.judgementsFile())
        .forEach(EngineCommand::requireFile);
    writeRun(Map.of());
  }

  @Override
  int run(Gannet gannet) {
    BeirFolder beir = new BeirFolder(folder);
    List<Relevance.Query> queries = beir.judgedQueries();
    return gannet.withScratchTenant(
        folder.normalize().toString(),
        terminal,
        tenant -> {
          language.applyTo(gannet, tenant);
          long startedAt = System.nanoTime();
          int exitCode =
              Reports.print(
                  "corpus",
                  gannet.importRecords(tenant, beir.corpus(), terminal),
                  startedAt,
                  terminal::note);
          gannet.settle(tenant);
          evaluate(gannet.engine().search(), tenant, queries);
          return exitCode;
        });
  }

  private void evaluate(SearchService service, String tenant, List<Relevance.Query> queries) {
    Map<String, List<String>> rankings = new LinkedHashMap<>();
    double ndcg = 0;
    double recall = 0;
    for (Relevance.Query query : queries) {
      SearchRequest request =
          SearchRequest.builder()
              .query(query.text())
              .mode(mode)
              .k(DEPTH)
              .perDocument(1)
              .rerank(rerank)
              .build();
      List<String> ranking =
          Futures.await(service.search(tenant, Principals.ANYONE, request)).documentIds();
      rankings.put(query.id(), ranking);
      ndcg += Relevance.ndcg(ranking, query.grades(), 10);
      recall += Relevance.recall(ranking, query.grades(), DEPTH);
      terminal.update("Searching", rankings.size(), queries.size());
    }
    writeRun(rankings);
    terminal.result("queries     " + queries.size());
    terminal.result(String.format(Locale.ROOT, "nDCG@10     %.4f", ndcg / queries.size()));
    terminal.result(String.format(Locale.ROOT, "recall@100  %.4f", recall / queries.size()));
  }

  /** Scores are made from ranks, because trec_eval would put tied scores in an order of its own. */
  private void writeRun(Map<String, List<String>> rankings) {
    if (runFile == null) {
      return;
    }
    List<String> lines = new ArrayList<>();
    rankings.forEach(
        (query, ranking) -> {
          for (int i = 0; i < ranking.size(); i++) {
            lines.add(
                query
                    + " Q0 "
                    + ranking.get(i).replace(" ", "%20")
                    + " "
                    + (i + 1)
                    + " "
                    + (DEPTH - i)
                    + " gannet");
          }
        });
    try {
      Files.write(runFile, lines);
    } catch (IOException e) {
      throw GannetException.storage("write the run", e);
    }
  }
}
