package dev.gannet.index.lexical;

import dev.gannet.core.document.Chunk;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.filter.FieldKeys;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.io.Disk;
import dev.gannet.core.tenant.Language;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.format.SegmentFileWriter;
import dev.gannet.index.text.PassageTerms;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.util.BytesRef;

/**
 * Writes a segment's Lucene index, each file as a section {@code lucene/NAME}. Lucene's document
 * number is the chunk's; one empty document follows, so that the index is never without a leaf.
 *
 * <pre>
 * text  the terms of the chunk's title, headings and text, with frequencies and lengths
 * acl   for each clause: its number (1 byte) alone, and followed by each principal in it
 * keys  the chunk's {@link FieldKeys}
 * </pre>
 *
 * A run is a document's consecutive chunks with the same metadata. Only its first chunk has {@code
 * acl} and {@code keys}, so a long document does not repeat a long ACL.
 *
 * <p>The section {@code analyzer} holds {@link PassageTerms#VERSION} (4 bytes); version 1 has none.
 */
public final class LexicalWriter {
  static final String SECTION_PREFIX = "lucene/";
  static final String ANALYZER = "analyzer";
  static final String TEXT = "text";
  static final String ACL = "acl";
  static final String KEYS = "keys";

  private static final int MOST_CHUNKS_IN_MEMORY = 20_000;
  private static final FieldType TEXT_TYPE = new FieldType();

  static {
    TEXT_TYPE.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    TEXT_TYPE.freeze();
  }

  private LexicalWriter() {}

  /** {@code scratch} is a folder that may be created for a large segment, and is removed again. */
  public static void write(
      SegmentFileWriter out,
      List<IndexedDocument> documents,
      int chunks,
      Language language,
      Path scratch,
      BuildControl control)
      throws IOException {
    try (Directory directory =
        chunks <= MOST_CHUNKS_IN_MEMORY ? new ByteBuffersDirectory() : FSDirectory.open(scratch)) {
      index(directory, documents, new PassageTerms(language), control);
      out.intSection(ANALYZER, new int[] {PassageTerms.VERSION});
      for (String name : directory.listAll()) {
        if (!name.equals(IndexWriter.WRITE_LOCK_NAME)) {
          out.section(SECTION_PREFIX + name, () -> copy(directory, name, out));
        }
      }
    } finally {
      Disk.deleteTree(scratch);
    }
  }

  static BytesRef aclTerm(int clause, String principal) {
    return new BytesRef((char) clause + principal);
  }

  private static void index(
      Directory directory,
      List<IndexedDocument> documents,
      PassageTerms terms,
      BuildControl control)
      throws IOException {
    // This policy only merges neighbours, which keeps documents in the order added.
    IndexWriterConfig config =
        new IndexWriterConfig()
            .setMergePolicy(new LogDocMergePolicy())
            .setMergeScheduler(new SerialMergeScheduler())
            .setRAMBufferSizeMB(64)
            .setUseCompoundFile(false)
            .setCommitOnClose(false);
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (IndexedDocument document : documents) {
        control.checkpoint();
        Metadata ofRun = null;
        for (Chunk chunk : document.chunks()) {
          writer.addDocument(fields(document, chunk, terms, !chunk.metadata().equals(ofRun)));
          ofRun = chunk.metadata();
        }
      }
      // With a length of its own, or Lucene would store all lengths in its slow sparse form.
      writer.addDocument(List.of(new Field(TEXT, terms.of(""), TEXT_TYPE)));
      writer.forceMerge(1);
      writer.commit();
    }
  }

  private static List<Field> fields(
      IndexedDocument document, Chunk chunk, PassageTerms terms, boolean startsRun) {
    List<Field> fields = new ArrayList<>();
    fields.add(
        new Field(
            TEXT,
            terms.of(Chunk.context(document.title(), chunk.headingPath()) + "\n" + chunk.text()),
            TEXT_TYPE));
    if (!startsRun) {
      return fields;
    }
    List<List<String>> clauses = document.attributes().acl().clauses();
    for (int clause = 0; clause < clauses.size(); clause++) {
      fields.add(new StringField(ACL, aclTerm(clause, ""), Field.Store.NO));
      for (String principal : clauses.get(clause)) {
        fields.add(new StringField(ACL, aclTerm(clause, principal), Field.Store.NO));
      }
    }
    for (byte[] key : FieldKeys.of(document.id(), document.attributes(), chunk.metadata())) {
      fields.add(new StringField(KEYS, new BytesRef(key), Field.Store.NO));
    }
    return fields;
  }

  private static void copy(Directory directory, String name, SegmentFileWriter out)
      throws IOException {
    try (IndexInput in = directory.openInput(name, IOContext.READONCE)) {
      byte[] buffer = new byte[(int) Math.min(1 << 16, in.length())];
      for (long left = in.length(); left > 0; left -= buffer.length) {
        int length = (int) Math.min(left, buffer.length);
        in.readBytes(buffer, 0, length);
        out.put(MemorySegment.ofArray(buffer).asSlice(0, length));
      }
    }
  }
}
