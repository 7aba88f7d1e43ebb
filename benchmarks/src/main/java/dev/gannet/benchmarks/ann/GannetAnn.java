package dev.gannet.benchmarks.ann;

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
import java.nio.file.Path;
import java.util.Arrays;

/** The vector sections of one real segment file, written and searched by the server's own code. */
final class GannetAnn implements AnnEngine {
  private static final String SEGMENT = "gannet.seg";

  private final SegmentFile file;
  private final VectorIndex index;
  private final Scope everything;

  GannetAnn(Path folder, AnnData data) throws IOException {
    Path path = folder.resolve(SEGMENT);
    try (SegmentFileWriter out = new SegmentFileWriter(path)) {
      VectorWriter.write(
          out, Arrays.asList(data.base()), data.dimensions(), data.metric(), BuildControl.NONE);
      out.finish(SEGMENT, 0);
    }
    file = SegmentFile.open(path, SEGMENT, 0);
    index = new VectorIndex(file, data.dimensions(), data.metric());
    everything = index.scope(Bitmaps.full(index.chunkCount()));
  }

  @Override
  public String name() {
    return "gannet";
  }

  @Override
  public int[] search(float[] query, int k, int ef) {
    long[] found = index.search(query, everything).nearest(k, new Retrieval.Effort(ef, false));
    int[] positions = new int[found.length];
    Arrays.setAll(positions, i -> TopScores.number(found[i]));
    return positions;
  }

  @Override
  public void close() {
    file.close();
  }
}
