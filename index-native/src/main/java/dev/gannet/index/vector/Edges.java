package dev.gannet.index.vector;

import java.lang.foreign.MemorySegment;

/**
 * The edge layout (after SymphonyQG, arXiv 2411.12229): each node's row describes the step to each
 * of its neighbours, so a hop reads one row in order instead of 32 scattered ones. It is derived in
 * memory, and never stored.
 *
 * <pre>
 * neighbours  32 nodes (4 each); the node itself where there are too few
 * scales      32 floats: what a unit of the query along the step's signs adds to the closeness
 * biases      32 floats: the part of the change in closeness that needs no query
 * picks       the signs of each rotated step, as {@link EdgeKernels#sumTables} reads them
 * </pre>
 *
 * @param typicalLength the length that a query is scaled to under the dot product, or 0
 */
record Edges(MemorySegment rows, int rowBytes, Rotation rotation, float typicalLength) {
  static final int SCALES = Layer.WIDTH * Integer.BYTES;
  static final int BIASES = SCALES + Layer.WIDTH * Float.BYTES;
  static final int PICKS = BIASES + Layer.WIDTH * Float.BYTES;

  static int rowBytes(int dimensions) {
    return PICKS + Rotation.length(dimensions) * Layer.WIDTH / Byte.SIZE;
  }

  long row(int node) {
    return rows.address() + (long) node * rowBytes;
  }
}
