package dev.gannet.index.lexical;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import dev.gannet.index.format.Layouts;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.text.PassageTerms;
import java.io.Closeable;
import java.io.IOException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.SmallFloat;

/** A segment's Lucene index, as {@link LexicalWriter} laid it out. */
public final class LexicalIndex implements Closeable {
  private final SectionDirectory directory;
  private final DirectoryReader reader;
  private final LeafReader leaf;
  private final byte[] norms;
  private final int analyzer;
  private final ForeignTerms foreignTerms;

  public LexicalIndex(SegmentFile file) throws IOException {
    analyzer =
        file.has(LexicalWriter.ANALYZER)
            ? file.section(LexicalWriter.ANALYZER).get(Layouts.INT, 0)
            : 1;
    directory = new SectionDirectory(file);
    try {
      reader = DirectoryReader.open(directory);
    } catch (IOException | RuntimeException e) {
      directory.close();
      throw e;
    }
    leaf = reader.leaves().getFirst().reader();
    foreignTerms = new ForeignTerms(terms(LexicalWriter.TEXT));
    norms = new byte[chunkCount()];
    NumericDocValues stored = leaf.getNormValues(LexicalWriter.TEXT);
    for (int chunk = 0; stored != null && chunk < norms.length; chunk++) {
      norms[chunk] = stored.advanceExact(chunk) ? (byte) stored.longValue() : 0;
    }
  }

  /** Whether an earlier analyzer made its terms, so that queries would miss them. */
  public boolean isOutdated() {
    return analyzer < PassageTerms.VERSION;
  }

  public int chunkCount() {
    return leaf.maxDoc() - 1;
  }

  /** The sum of these chunks' lengths, as BM25 knows them. */
  public long lengthOf(FixedBitSet chunks) {
    long total = 0;
    for (int chunk = Bitmaps.next(chunks, 0);
        chunk != NO_MORE_DOCS;
        chunk = Bitmaps.next(chunks, chunk + 1)) {
      total += SmallFloat.byte4ToInt(norms[chunk]);
    }
    return total;
  }

  /** Each chunk's length, in Lucene's one-byte code. */
  byte[] norms() {
    return norms;
  }

  /** False only if the text does not have the term. */
  boolean mayHave(BytesRef term) {
    return foreignTerms.mayHave(term);
  }

  LeafReader leaf() {
    return leaf;
  }

  TermsEnum terms(String field) throws IOException {
    return Terms.getTerms(leaf, field).iterator();
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(reader, directory);
  }
}
