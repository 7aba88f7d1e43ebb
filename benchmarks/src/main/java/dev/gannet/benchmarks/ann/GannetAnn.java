package dev.gannet.benchmarks.ann;

import dev.gannet.benchmarks.data.Vectors;
import dev.gannet.benchmarks.data.Workspace;
import dev.gannet.core.index.Retrieval;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.rank.TopScores;
import dev.gannet.index.vector.VectorIndex;
import dev.gannet.index.vector.VectorWriter;
import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.util.FixedBitSet;

/** The vector sections of one real segment file, written and searched by the server's own code. */
public record GannetAnn(VectorIndex index, Scope scope) implements AnnEngine.Filtering {
  private static final String SEGMENT = "gannet.seg";

  public static void write(Workspace workspace, Vectors data) throws IOException {
    try (SegmentFileWriter out = new SegmentFileWriter(workspace.folder().resolve(SEGMENT))) {
      VectorWriter.write(
          out,
          Arrays.asList(data.base()),
          data.dimensions(),
          data.metric(),
          null,
          BuildControl.ONE_THREAD);
      out.finish(SEGMENT, 0);
    }
  }

  public static GannetAnn open(Workspace workspace, Vectors data, boolean withEdges)
      throws IOException {
    SegmentFile file =
        workspace.own(SegmentFile.open(workspace.folder().resolve(SEGMENT), SEGMENT, 0));
    VectorIndex index = new VectorIndex(file, data.dimensions(), data.metric());
    if (withEdges && index.edgeBytes() > 0) {
      index.deriveEdges(BuildControl.ONE_THREAD);
    }
    return new GannetAnn(index, index.scope(Bitmaps.full(index.chunkCount())));
  }

  @Override
  public AnnEngine showing(FixedBitSet visible) {
    return new GannetAnn(index, index.scope(visible));
  }

  @Override
  public Answers answer(float[][] queries, int k, int ef) throws IOException {
    Retrieval.Effort effort = new Retrieval.Effort(ef, false);
    return AnnEngine.timed(
        queries,
        query -> {
          long[] found = index.search(query, scope).nearest(k, effort, Float.NEGATIVE_INFINITY);
          int[] positions = new int[found.length];
          Arrays.setAll(positions, i -> TopScores.number(found[i]));
          return positions;
        });
  }
}
