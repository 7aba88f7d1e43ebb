package dev.gannet.index.vector;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Layouts;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.rank.Scope;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A segment's vectors, as {@link VectorWriter} laid them out. The codes, signs and graph are copied
 * into memory; the full vectors stay in the mapped file until a search rescores them.
 */
public final class VectorIndex {
  private final SegmentFile file;
  private final FullVectors vectors;
  private final NodeChunks chunks;
  private final Codes codes;
  private final @Nullable Signs signs;
  private volatile @Nullable Navigator navigator;

  public VectorIndex(SegmentFile file, int dimensions, Metric metric) {
    this.file = file;
    vectors = new FullVectors(file.section(VectorWriter.VECTORS), dimensions, metric);
    chunks = new NodeChunks(file, vectors.size());
    float[] numbers =
        sized(VectorWriter.CODEBOOK, 2L * dimensions * Float.BYTES).toArray(Layouts.FLOAT);
    Codebook codebook =
        new Codebook(
            Arrays.copyOf(numbers, dimensions),
            Arrays.copyOfRange(numbers, dimensions, numbers.length));
    codes =
        new Codes(
            codebook,
            metric,
            hot(VectorWriter.CODES, vectors.size(), codebook.rowBytes()),
            hot(VectorWriter.FACTORS, vectors.size(), Codes.FACTOR_BYTES),
            file.arena());
    signs =
        file.has(VectorWriter.SIGNS)
            ? Signs.over(
                hot(VectorWriter.SIGNS, vectors.size(), Signs.rowBytes(codebook)), codebook)
            : null;
    navigator = file.has(VectorWriter.GRAPH) ? readGraph() : null;
  }

  private Navigator readGraph() {
    int[] header = sized(VectorWriter.GRAPH, 2 * Integer.BYTES).toArray(Layouts.INT);
    List<Layer> layers = new ArrayList<>();
    for (int level = 0; level == 0 || file.has(VectorWriter.LAYER + level); level++) {
      int[] members =
          level == 0 ? null : file.section(VectorWriter.MEMBERS + level).toArray(Layouts.INT);
      layers.add(
          new Layer(
              members,
              hot(
                  VectorWriter.LAYER + level,
                  members == null ? vectors.size() : members.length,
                  Layer.WIDTH * Integer.BYTES),
              Layer.WIDTH));
    }
    Graph graph = new Graph(List.copyOf(layers), header[0]);
    if (!graph.staysWithin(vectors.size())) {
      throw file.damaged("its graph links to a node that it does not have");
    }
    return new Navigator(graph, null, header[1], vectors.hasHubs());
  }

  private MemorySegment hot(String section, long rows, int rowBytes) {
    return HotMemory.copyOf(sized(section, rows * rowBytes), file.arena());
  }

  private MemorySegment sized(String section, long bytes) {
    if (file.section(section).byteSize() != bytes) {
      throw file.damaged("its section `" + section + "` has the wrong size");
    }
    return file.section(section);
  }

  /** The memory that {@link #deriveEdges} would take; 0 if there is no graph, or it has run. */
  public long edgeBytes() {
    Navigator current = navigator;
    return current == null || current.edges() != null
        ? 0
        : (long) vectors.size() * Edges.rowBytes(vectors.dimensions());
  }

  /** Derives the edge layout, which later searches then use. Blocks. */
  @SuppressWarnings("MustBeClosedChecker") // The file takes over the arena.
  public void deriveEdges(BuildControl control) {
    Graph graph = requireNonNull(navigator).graph();
    Arena arena = Arena.ofShared();
    try {
      Edges edges = EdgeBuilder.build(vectors, codes, graph.bottom(), arena, control);
      navigator = Navigator.calibrated(graph, edges, vectors, codes, control);
    } catch (RuntimeException | Error e) {
      arena.close();
      throw e;
    }
    file.onClose(arena::close);
  }

  public boolean hasGraph() {
    return navigator != null;
  }

  /** The {@code ef} that a search for ten results uses unless told otherwise; 0 if it scans. */
  public int defaultEf() {
    Navigator current = navigator;
    return current == null ? 0 : current.effort();
  }

  /** The graph for a merge to build on, given the new node of each of this segment's chunks. */
  @Nullable Inheritance bequeath(IntUnaryOperator newNodeOfChunk) {
    Navigator current = navigator;
    if (current == null) {
      return null;
    }
    int[] newNodes = new int[vectors.size()];
    Arrays.fill(newNodes, Layer.NO_NODE);
    for (int chunk = 0; chunk < chunkCount(); chunk++) {
      int node = chunks.nodeOf(chunk);
      newNodes[node] = Math.max(newNodes[node], newNodeOfChunk.applyAsInt(chunk));
    }
    return new Inheritance(current.graph().bottom(), newNodes);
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
    if (query.length != vectors.dimensions() || scope.nodes().length() != vectors.size()) {
      throw new IllegalArgumentException("The query or the scope is for another index.");
    }
    return new VectorSearch(vectors, chunks, codes, signs, navigator, query, scope);
  }
}
