package dev.gannet.index.segment;

import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.tenant.Generation;
import dev.gannet.core.tenant.Recipe;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import dev.gannet.index.lexical.AttributeBitmaps;
import dev.gannet.index.lexical.LexicalIndex;
import dev.gannet.index.lexical.LexicalWriter;
import dev.gannet.index.vector.Ancestor;
import dev.gannet.index.vector.VectorIndex;
import dev.gannet.index.vector.VectorWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open segment: the same chunks, numbered alike, as passages, terms and vectors. It never
 * changes, and closes when its last holder releases it.
 */
public final class Segment {
  private static final Logger LOG = LoggerFactory.getLogger(Segment.class);

  /** Unmapping a larger segment would hold up the search that happened to let go of it last. */
  private static final int MOST_CHUNKS_CLOSED_IN_PLACE = 2000;

  private final String name;
  private final SegmentFile file;
  private final DocumentTable table;
  private final VectorIndex vectors;
  private final LexicalIndex lexical;
  private final AttributeBitmaps bitmaps;
  private final Executor closer;
  private final AtomicInteger holders = new AtomicInteger(1);

  private Segment(
      String name, SegmentFile file, LexicalIndex lexical, Recipe recipe, Executor closer)
      throws IOException {
    this.closer = closer;
    this.name = name;
    this.file = file;
    this.lexical = lexical;
    table = new DocumentTable(file);
    vectors = new VectorIndex(file, recipe.dimensions(), recipe.metric());
    bitmaps = new AttributeBitmaps(lexical);
    if (vectors.chunkCount() != table.chunkCount() || lexical.chunkCount() != table.chunkCount()) {
      throw file.damaged(
          "it has %d passages, %d vectors and %d keyword entries"
              .formatted(table.chunkCount(), vectors.chunkCount(), lexical.chunkCount()));
    }
  }

  /**
   * Opens and verifies it. The caller is its first holder. A large one will close on {@code
   * closer}.
   */
  static Segment open(Path path, String name, Generation generation, Executor closer)
      throws IOException {
    SegmentFile file = SegmentFile.open(path, name, generation.id());
    LexicalIndex lexical = null;
    try {
      lexical = new LexicalIndex(file);
      return new Segment(name, file, lexical, generation.recipe(), closer);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(lexical, file::close);
      throw e;
    }
  }

  /**
   * Writes documents, which are in the order of their ids' UTF-8 bytes, and returns the number of
   * chunks.
   */
  static int write(
      Path path,
      Path scratch,
      String name,
      Generation generation,
      List<IndexedDocument> documents,
      @Nullable Ancestor ancestor,
      BuildControl control)
      throws IOException {
    try (SegmentFileWriter out = new SegmentFileWriter(path)) {
      int[] firstChunks = DocumentTable.write(out, documents);
      int[] chunkDocuments = DocumentTable.chunkDocuments(firstChunks);
      LexicalWriter.write(
          out, documents, chunkDocuments.length, generation.recipe().language(), scratch, control);
      VectorWriter.write(
          out,
          new ChunkVectors(documents, firstChunks, chunkDocuments),
          generation.recipe().dimensions(),
          generation.recipe().metric(),
          ancestor,
          control);
      out.finish(name, generation.id());
      return chunkDocuments.length;
    }
  }

  public String name() {
    return name;
  }

  public DocumentTable table() {
    return table;
  }

  public VectorIndex vectors() {
    return vectors;
  }

  public LexicalIndex lexical() {
    return lexical;
  }

  public AttributeBitmaps bitmaps() {
    return bitmaps;
  }

  public boolean wantsEdges(EdgeBudget budget) {
    return vectors.edgeBytes() > 0 && budget.covers(vectors.edgeBytes());
  }

  /** Blocks, unless the budget is spent. The memory goes back to it when the segment closes. */
  public void deriveEdges(EdgeBudget budget, BuildControl control) {
    control.checkpoint();
    long bytes = vectors.edgeBytes();
    if (bytes > 0 && budget.trySpend(bytes)) {
      try {
        vectors.deriveEdges(control);
      } catch (RuntimeException | Error e) {
        budget.refund(bytes);
        throw e;
      }
      file.onClose(() -> budget.refund(bytes));
    }
  }

  /** To a holder, whether all snapshots have let go of it. */
  public boolean hasOneHolder() {
    return holders.get() == 1;
  }

  /** Only a holder may add another. */
  public void retain() {
    holders.incrementAndGet();
  }

  public void release() {
    if (holders.decrementAndGet() > 0) {
      return;
    }
    if (table.chunkCount() > MOST_CHUNKS_CLOSED_IN_PLACE) {
      closer.execute(this::close);
    } else {
      close();
    }
  }

  private void close() {
    try (file) {
      lexical.close();
    } catch (IOException e) {
      LOG.warn("Could not close segment {}", name, e);
    }
  }
}
