package dev.gannet.runtime;

import static dev.gannet.runtime.Client.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gannet.index.format.Extent;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A tenant that an earlier analyzer indexed keeps working. */
class AnalyzerUpgradeTest {
  /** The records below, as analyzer 1 indexed them in generation 1. */
  private static final Path FIXTURE = Path.of("src/test/resources/analyzer-1.seg");

  private static final String NAME_IN_FIXTURE = "75975b90-ea6c-45db-bae1-506ebc66be1e.seg";
  private static final String TEXT = "Die Kinder spielen";

  private final TestCluster cluster = TestCluster.shared();

  @Test
  void itsSegmentIsRebuiltOnceAndLaterDeletionsAndRevocationsHold() throws Exception {
    Client admin;
    try (Node before = cluster.start(Map.of())) {
      admin = before.vectorTenant(2);
      admin.put(Stream.of("a", "b", "c").map(id -> record(id, TEXT, new float[] {1, 0})).toList());
      admin.delete("b");
      admin.setAcl("c", "user:ann");
    }
    String old = cluster.liveSegments(admin.tenant()).getFirst();
    replaceWithFixture(old);

    try (Node one = cluster.start(Map.of());
        Node other = cluster.start(Map.of())) {
      CompletableFuture<List<String>> meanwhile =
          CompletableFuture.supplyAsync(() -> admin.on(other).find("Kind"));
      assertThat(admin.on(one).find("Kind")).containsExactly("a");
      assertThat(meanwhile.join()).containsExactly("a");
      assertThat(admin.on(one).reader("ann").ids("{'vector':[1,0]}")).containsExactly("a", "c");
    }
    assertThat(cluster.liveSegments(admin.tenant())).hasSize(1).doesNotContain(old);
  }

  private void replaceWithFixture(String name) throws Exception {
    String generation =
        cluster.sql("select generation from segments where name = ?", name).getFirst();
    Path path = cluster.objects().resolve(name);
    Files.delete(path);
    try (SegmentFile fixture = SegmentFile.open(FIXTURE, NAME_IN_FIXTURE, 1);
        SegmentFileWriter out = new SegmentFileWriter(path)) {
      for (Extent extent : fixture.extents()) {
        out.section(extent.name(), fixture.section(extent.name()));
      }
      out.finish(name, Long.parseLong(generation));
    }
  }
}
