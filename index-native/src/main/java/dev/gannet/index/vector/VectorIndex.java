package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.Layouts;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.rank.Scope;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A segment's vectors, as {@link VectorWriter} laid them out. The codes and graph are copied into
 * memory; the full vectors stay in the mapped file until a search rescores them.
 */
public final class VectorIndex {
  private final FullVectors vectors;
  private final NodeChunks chunks;
  private final Codes codes;
  private final @Nullable Graph graph;

  public VectorIndex(SegmentFile file, int dimensions, Metric metric) {
    vectors = new FullVectors(file.section(VectorWriter.VECTORS), dimensions, metric);
    chunks = new NodeChunks(file, vectors.size());
    float[] codebook = file.section(VectorWriter.CODEBOOK).toArray(Layouts.FLOAT);
    codes =
        new Codes(
            new Codebook(
                Arrays.copyOf(codebook, dimensions),
                Arrays.copyOfRange(codebook, dimensions, codebook.length)),
            hot(file, VectorWriter.CODES),
            hot(file, VectorWriter.FACTORS));
    graph = file.has(VectorWriter.ENTRY) ? readGraph(file) : null;
  }

  private static Graph readGraph(SegmentFile file) {
    List<Layer> layers = new ArrayList<>();
    for (int level = 0; file.has(VectorWriter.LAYER + level); level++) {
      layers.add(
          new Layer(
              level == 0 ? null : file.section(VectorWriter.MEMBERS + level).toArray(Layouts.INT),
              hot(file, VectorWriter.LAYER + level)));
    }
    return new Graph(List.copyOf(layers), file.section(VectorWriter.ENTRY).get(Layouts.INT, 0));
  }

  private static MemorySegment hot(SegmentFile file, String section) {
    return HotMemory.copyOf(file.section(section), file.arena());
  }

  public int chunkCount() {
    return chunks.chunkCount();
  }

  public float[] vector(int chunk) {
    return vectors.copy(chunks.nodeOf(chunk), new float[vectors.dimensions()]);
  }

  public Scope scope(FixedBitSet visibleChunks) {
    FixedBitSet nodes = chunks.nodesOf(visibleChunks);
    return new Scope(visibleChunks, visibleChunks.cardinality(), nodes, nodes.cardinality());
  }

  public VectorSearch search(float[] query, Scope scope) {
    return new VectorSearch(vectors, chunks, codes, graph, query, scope);
  }
}
