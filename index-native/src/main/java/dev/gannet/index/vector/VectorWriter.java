package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Extent;
import dev.gannet.index.format.SegmentFileWriter;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
      if (Signs.payFor(vectors.size(), codes.codebook)) {
        out.section(SIGNS, () -> Signs.write(out, vectors, codes, control));
      }
      if (vectors.size() >= SMALLEST_GRAPH) {
        Inheritance inherited = ancestor == null ? null : ancestor.inheritance(chunkNodes);
        Graph graph = GraphBuilder.build(vectors, codes, inherited, arena, control);
        writeGraph(
            out, graph, new Navigator(graph, null, 0).calibrated(vectors, codes, control).effort());
      }
    }
  }

  private static void writeDistinct(
      SegmentFileWriter out, List<float[]> chunkVectors, int[] chunkNodes, BuildControl control)
      throws IOException {
    Map<Distinct, Integer> nodes = HashMap.newHashMap(chunkNodes.length);
    for (int chunk = 0; chunk < chunkNodes.length; chunk++) {
      control.checkpoint();
      float[] vector = chunkVectors.get(chunk);
      int next = nodes.size();
      chunkNodes[chunk] =
          nodes.computeIfAbsent(new Distinct(chunkVectors, chunk, hash(vector)), _ -> next);
      if (chunkNodes[chunk] == next) {
        out.putFloats(vector);
      }
    }
  }

  /** {@link Arrays#hashCode} collides badly on vectors of a few round values, such as +1 and -1. */
  private static int hash(float[] vector) {
    long hash = 0;
    for (float value : vector) {
      hash = Long.rotateLeft((hash + Float.floatToIntBits(value)) * 0x9e3779b97f4a7c15L, 29);
    }
    return Long.hashCode(hash);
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

  /** Equal to the chunks with the same vector, without holding it. */
  private record Distinct(List<float[]> vectors, int chunk, int hash) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Distinct that
          && Arrays.equals(vectors.get(chunk), vectors.get(that.chunk));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
