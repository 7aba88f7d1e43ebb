package dev.gannet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.cli.terminal.Terminal;
import dev.gannet.core.concurrent.Futures;
import dev.gannet.core.document.Chunk;
import dev.gannet.core.index.Passage;
import dev.gannet.core.search.SearchRequest;
import dev.gannet.core.search.SearchResponse;
import dev.gannet.core.search.SearchResponseJson;
import dev.gannet.runtime.Gannet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print the passages that best match a text.")
final class SearchCommand extends EngineCommand {
  @Parameters(paramLabel = "TEXT", arity = "1..*", description = "What to look for, as plain text.")
  private List<String> words;

  @Mixin private ReaderOptions reader;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "hybrid (default), keyword or vector.")
  private SearchRequest.@Nullable Mode mode;

  @Option(names = "-k", paramLabel = "N", description = "How many passages (default: 10).")
  private int k = 10;

  @Option(names = "--rerank", description = "Reorder the first hits with a cross-encoder.")
  private boolean rerank;

  @Option(names = "--json", description = "Print the HTTP response.")
  private boolean json;

  SearchCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  void check() {
    request();
    reader.principals();
  }

  @Override
  int run(Gannet gannet) {
    SearchResponse response =
        Futures.await(
            gannet.engine().search().search(common.tenant(), reader.principals(), request()));
    if (json) {
      terminal.result(new String(SearchResponseJson.FULL.write(response), UTF_8));
    } else if (response.hits().isEmpty()) {
      terminal.note("No passages found.");
    } else {
      IntStream.range(0, response.hits().size()).forEach(i -> print(i + 1, response.hits().get(i)));
    }
    return 0;
  }

  private SearchRequest request() {
    return SearchRequest.builder()
        .query(String.join(" ", words))
        .mode(mode)
        .k(k)
        .rerank(rerank)
        .build();
  }

  private void print(int rank, SearchResponse.Hit hit) {
    Passage passage = hit.passage();
    Chunk chunk = passage.chunk();
    String place =
        chunk.page() > 0
            ? ", page " + chunk.page()
            : chunk.firstLine() > 0 ? ":" + chunk.firstLine() : "";
    terminal.result(
        String.format(
            Locale.ROOT,
            "%s%d. %s%s  (%.2f)",
            rank == 1 ? "" : "\n",
            rank,
            passage.documentId(),
            place,
            hit.scores().score()));
    for (String line : List.of(Chunk.context(passage.title(), chunk.headingPath()), chunk.text())) {
      if (!line.isBlank()) {
        terminal.result("   " + Terminal.printable(line));
      }
    }
  }
}
