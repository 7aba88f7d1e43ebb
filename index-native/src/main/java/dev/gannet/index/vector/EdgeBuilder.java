package dev.gannet.index.vector;

import dev.gannet.core.tenant.Metric;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.Layouts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Derives the {@link Edges} of a graph. Each thread has a builder of its own. */
final class EdgeBuilder {
  /** Free places in a row are filled from the rows of this many of its nearest neighbours. */
  private static final int LENDERS = 4;

  private final FullVectors vectors;
  private final Layer layer;
  private final Edges edges;
  private final long rotated;
  private final float[] squaredLengths;
  private final int length;
  private final Pruner pruner;
  private final Visited met = new Visited();
  private final float[] vector;
  private final float[] buffer;
  private final float[] spare;
  private final int[] neighbours = new int[Layer.WIDTH];
  private final int[] signs;
  private final float[] sums = new float[Kernels.SCRATCH];
  private final long[] picks;

  private EdgeBuilder(
      FullVectors vectors,
      Codes codes,
      Layer layer,
      Edges edges,
      MemorySegment rotated,
      float[] squaredLengths) {
    this.vectors = vectors;
    this.layer = layer;
    this.edges = edges;
    this.rotated = rotated.address();
    this.squaredLengths = squaredLengths;
    length = Rotation.length(vectors.dimensions());
    pruner = new Pruner(vectors, codes);
    vector = new float[vectors.dimensions()];
    buffer = new float[length];
    spare = new float[length];
    signs = new int[length / 16];
    picks = new long[length / 2];
  }

  /** The rows live in {@code arena}. Building them briefly needs a copy of the vectors too. */
  static Edges build(
      FullVectors vectors, Codes codes, Layer layer, Arena arena, BuildControl control) {
    int nodes = vectors.size();
    int rowBytes = Edges.rowBytes(vectors.dimensions());
    float[] squaredLengths = squaredLengths(vectors);
    double meanSquare =
        IntStream.range(0, nodes).mapToDouble(node -> squaredLengths[node]).sum() / nodes;
    Edges edges =
        new Edges(
            HotMemory.allocate((long) nodes * rowBytes, arena),
            rowBytes,
            new Rotation(codes.codebook.mean(), Rotation.length(vectors.dimensions())),
            (float) Math.sqrt(meanSquare));
    try (Arena temporary = Arena.ofShared()) {
      MemorySegment rotated =
          HotMemory.allocate(
              (long) nodes * Rotation.length(vectors.dimensions()) * Float.BYTES, temporary);
      try (Crew<EdgeBuilder> crew =
          new Crew<>(
              control,
              () -> new EdgeBuilder(vectors, codes, layer, edges, rotated, squaredLengths))) {
        crew.forEach(nodes, EdgeBuilder::rotate);
        crew.forEach(nodes, EdgeBuilder::writeRow);
      }
    }
    return edges;
  }

  /** A dot product is a distance plus the vectors' lengths; the other metrics get zeros. */
  private static float[] squaredLengths(FullVectors vectors) {
    float[] squares = new float[vectors.size()];
    float[] vector = new float[vectors.dimensions()];
    float[] scratch = new float[Kernels.SCRATCH];
    for (int node = 0; vectors.metric() == Metric.DOT && node < squares.length; node++) {
      squares[node] = vectors.closeness(vectors.copy(node, vector), node, scratch);
    }
    return squares;
  }

  private long rotatedAt(int node) {
    return rotated + (long) node * length * Float.BYTES;
  }

  private void rotate(int node) {
    float[] result = edges.rotation().apply(vectors.copy(node, vector), 1, 1, buffer, spare);
    MemorySegment.copy(result, 0, Raw.MEMORY, Layouts.FLOAT, rotatedAt(node), length);
  }

  private void writeRow(int node) {
    chooseNeighbours(node);
    long row = edges.row(node);
    Arrays.fill(picks, 0);
    for (int edge = 0; edge < Layer.WIDTH; edge++) {
      int neighbour = neighbours[edge];
      if (edge % 4 == 0) {
        // Stored only to keep the compiler from dropping the reads.
        sums[0] = Raw.touchRows(rotated, length * Float.BYTES, neighbours, edge, edge + 4);
      }
      EdgeKernels.BEST.describeStep(rotatedAt(node), rotatedAt(neighbour), signs, sums);
      // Scaled so that the estimate is exact along the step itself, as in RaBitQ.
      float scale = sums[1] > 0 ? sums[0] / sums[1] : 0;
      float bias =
          (squaredLengths[neighbour] - squaredLengths[node] - sums[0]) / 2 - scale * sums[2];
      long slot = row + (long) edge * Integer.BYTES;
      Raw.MEMORY.set(Layouts.INT, slot, neighbour);
      Raw.MEMORY.set(Layouts.FLOAT, slot + Edges.SCALES, scale);
      Raw.MEMORY.set(Layouts.FLOAT, slot + Edges.BIASES, bias);
      addPicks(edge);
    }
    MemorySegment.copy(picks, 0, Raw.MEMORY, Layouts.LONG, row + Edges.PICKS, picks.length);
  }

  /** Scoring a full row costs no more than a short one, so it is filled with two-hop neighbours. */
  private void chooseNeighbours(int node) {
    met.reset(vectors.size());
    met.add(node);
    met.addNeighbours(layer, node);
    int degree = met.count() - 1;
    for (int i = 1; degree < Layer.WIDTH && i <= Math.min(degree, LENDERS); i++) {
      met.addNeighbours(layer, met.order()[i]);
    }
    System.arraycopy(met.order(), 1, neighbours, 0, degree);
    int filled = pruner.fill(node, met.order(), degree + 1, met.count(), neighbours, degree);
    Arrays.fill(neighbours, filled, Layer.WIDTH, node);
  }

  private void addPicks(int edge) {
    for (int table = 0; table < 4; table++) {
      int bit = EdgeKernels.BEST.pickBit(edge, table);
      for (int block = 0; block < signs.length; block++) {
        picks[block * 8 + bit / Long.SIZE] |= ((signs[block] >> (4 * table)) & 15L) << bit;
      }
    }
  }
}
