package dev.gannet.index.lexical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Chunk;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.tenant.Language;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeywordSearchTest {
  private static final int CHUNKS = 40_000;

  private record Whole(LexicalIndex lexical, Scope readable, Scope live)
      implements KeywordQuery.Target {
    @Override
    public int liveCount(BytesRef term, Callable<Integer> count) {
      throw new AssertionError("Nothing is deleted");
    }
  }

  private final Random random = new Random(1);

  private String words(int count) {
    return random
        .doubles(count)
        .mapToObj(draw -> "w" + (int) Math.pow(5000, draw))
        .collect(Collectors.joining(" "));
  }

  private Scope scope(double share) {
    FixedBitSet bits = new FixedBitSet(CHUNKS);
    IntStream.range(0, CHUNKS).filter(_ -> random.nextDouble() < share).forEach(bits::set);
    return new Scope(bits, bits.cardinality(), bits, bits.cardinality());
  }

  @Test
  void everyWayOfPruningGivesWhatScoringEachVisibleChunkGives(@TempDir Path folder)
      throws IOException {
    List<Chunk> chunks =
        Stream.generate(
                () -> new Chunk(words(1 + random.nextInt(30)), List.of(), 0, 0, 0, Metadata.EMPTY))
            .limit(CHUNKS)
            .toList();
    Attributes open = new Attributes(Acl.EVERYONE, Metadata.EMPTY, null, null, Instant.EPOCH);
    try (SegmentFileWriter out = new SegmentFileWriter(folder.resolve("s"))) {
      LexicalWriter.write(
          out,
          List.of(new IndexedDocument("d", "", open, chunks, List.of())),
          CHUNKS,
          Language.AUTO,
          folder.resolve("scratch"),
          BuildControl.ONE_THREAD);
      out.finish("s", 1);
    }
    try (SegmentFile file = SegmentFile.open(folder.resolve("s"), "s", 1);
        LexicalIndex index = new LexicalIndex(file)) {
      Scope all = scope(1);
      for (double share : List.of(1.0, 0.5, 0.05, 0.001)) {
        Scope scope = scope(share);
        int[] visible = IntStream.range(0, CHUNKS).filter(scope.chunks()::get).toArray();
        for (int i = 0; i < 100; i++) {
          String text = words(1 + random.nextInt(i % 4 == 0 ? 30 : 5));
          KeywordSearch search =
              new KeywordQuery(
                      text,
                      Language.AUTO,
                      new Bm25(CHUNKS, index.lengthOf(all.chunks())),
                      List.of(new Whole(index, scope, all)))
                  .in(0, scope);
          int depth = List.of(1, 10, 1000).get(i % 3);
          float[] scores = search.scores(visible);
          long[] expected =
              IntStream.range(0, visible.length)
                  .filter(at -> scores[at] > 0)
                  .mapToLong(at -> ~TopScores.pack(scores[at], visible[at]))
                  .sorted()
                  .limit(depth)
                  .map(packed -> ~packed)
                  .toArray();
          assertThat(search.best(depth, 0)).as(text).isEqualTo(expected);
          if (expected.length > 0) {
            assertThat(search.best(depth, TopScores.score(expected[expected.length - 1])))
                .as("with a floor: %s", text)
                .isEqualTo(expected);
          }
        }
      }
    }
  }
}
