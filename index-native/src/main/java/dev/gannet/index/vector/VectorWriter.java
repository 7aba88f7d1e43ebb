package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Extent;
import dev.gannet.index.format.SegmentFileWriter;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a segment's vector sections. Identical vectors are one node, since copies would form an
 * island in the graph. A small segment is scanned, and has no graph.
 *
 * <pre>
 * vectors      each node's floats (4 each)
 * chunk_nodes  each chunk's node (4); absent if chunk i is node i
 * codebook     each dimension's mean, then each one's step (4 each)
 * codes        each node's 4-bit codes, padded to 64 bytes; see {@link Kernels}
 * factors      each node's scale and bias (4 each); see {@link Codebook}
 * signs        each node's row of {@link Signs}; may be absent, and a scan then reads every code
 * graph        the node at which walks start, and the {@link Calibration measured} ef (4 each)
 * layer.N      each member's 32 neighbours (4 each), -1 where unused
 * members.N    the nodes on layer N in rising order (4 each); absent for layer 0, which has all
 * </pre>
 */
public final class VectorWriter {
  /** Below this, scanning every code is about as quick as a walk. */
  static final int SMALLEST_GRAPH = 4096;

  /** The same for a scan of signs. Building a graph takes most of a merge's time. */
  public static final int SMALLEST_GRAPH_WITH_SIGNS = 12_288;

  static final String VECTORS = "vectors";
  static final String CHUNK_NODES = "chunk_nodes";
  static final String CODEBOOK = "codebook";
  static final String CODES = "codes";
  static final String FACTORS = "factors";
  static final String SIGNS = "signs";
  static final String GRAPH = "graph";
  static final String LAYER = "layer.";
  static final String MEMBERS = "members.";

  private VectorWriter() {}

  /** {@code chunkVectors} may make each array on demand; none is kept. */
  public static void write(
      SegmentFileWriter out,
      List<float[]> chunkVectors,
      int dimensions,
      Metric metric,
      @Nullable Ancestor ancestor,
      BuildControl control)
      throws IOException {
    int[] chunkNodes = new int[chunkVectors.size()];
    Extent distinct =
        out.section(VECTORS, () -> writeDistinct(out, chunkVectors, chunkNodes, control));
    try (Arena arena = Arena.ofShared()) {
      FullVectors vectors = new FullVectors(out.map(distinct, arena), dimensions, metric);
      if (vectors.size() < chunkNodes.length) {
        out.intSection(CHUNK_NODES, chunkNodes);
      }
      Codes codes = Codes.encode(vectors, arena, control);
      out.section(
          CODEBOOK,
          () -> {
            out.putFloats(codes.codebook.mean());
            out.putFloats(codes.codebook.steps());
          });
      out.section(CODES, codes.rows);
      out.section(FACTORS, codes.factors);
      boolean withSigns = Signs.payFor(vectors.size(), codes.codebook);
      if (withSigns) {
        out.section(SIGNS, () -> Signs.write(out, vectors, codes, control));
      }
      if (vectors.size() >= (withSigns ? SMALLEST_GRAPH_WITH_SIGNS : SMALLEST_GRAPH)) {
        Inheritance inherited = ancestor == null ? null : ancestor.inheritance(chunkNodes);
        Graph graph = GraphBuilder.build(vectors, codes, inherited, arena, control);
        writeGraph(out, graph, Navigator.calibrated(graph, null, vectors, codes, control).effort());
      }
    }
  }

  private static void writeDistinct(
      SegmentFileWriter out, List<float[]> chunkVectors, int[] chunkNodes, BuildControl control)
      throws IOException {
    FirstCopies firstCopies = new FirstCopies(chunkVectors);
    for (int chunk = 0, nodes = 0; chunk < chunkNodes.length; chunk++) {
      control.checkpoint();
      float[] vector = chunkVectors.get(chunk);
      int first = firstCopies.of(chunk, vector);
      if (first == chunk) {
        out.putFloats(vector);
      }
      chunkNodes[chunk] = first == chunk ? nodes++ : chunkNodes[first];
    }
  }

  private static void writeGraph(SegmentFileWriter out, Graph graph, int effort)
      throws IOException {
    out.intSection(GRAPH, new int[] {graph.entry(), effort});
    for (int level = 0; level < graph.layers().size(); level++) {
      Layer layer = graph.layers().get(level);
      out.section(LAYER + level, layer.rows());
      if (layer.members() != null) {
        out.intSection(MEMBERS + level, layer.members());
      }
    }
  }
}
