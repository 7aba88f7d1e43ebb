package dev.gannet.index.segment;

import dev.gannet.core.index.IndexedDocument;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/**
 * The vectors of some documents as one list, which holds one document at a time. For one thread.
 */
final class ChunkVectors extends AbstractList<float[]> implements RandomAccess {
  private final List<IndexedDocument> documents;
  private final int[] firstChunks;
  private final int[] chunkDocuments;
  private int held = -1;
  private List<float[]> ofHeld = List.of();

  ChunkVectors(List<IndexedDocument> documents, int[] firstChunks, int[] chunkDocuments) {
    this.documents = documents;
    this.firstChunks = firstChunks;
    this.chunkDocuments = chunkDocuments;
  }

  @Override
  public float[] get(int chunk) {
    if (held != chunkDocuments[chunk]) {
      held = chunkDocuments[chunk];
      ofHeld = documents.get(held).vectors();
    }
    return ofHeld.get(chunk - firstChunks[held]);
  }

  @Override
  public int size() {
    return chunkDocuments.length;
  }
}
