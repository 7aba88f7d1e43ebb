package dev.gannet.index.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.access.Acl;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Chunk;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.index.Passage;
import dev.gannet.core.io.BinaryInput;
import dev.gannet.core.io.BinaryOutput;
import dev.gannet.index.format.Layouts;
import dev.gannet.index.format.Records;
import dev.gannet.index.format.SegmentFile;
import dev.gannet.index.format.SegmentFileWriter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A segment's documents and passages, uncompressed so that fetching a hit is a copy. Documents are
 * in the order of their ids' UTF-8 bytes, so the order of chunk numbers is the order of ties.
 *
 * <pre>
 * ids              {@link Records} of UTF-8
 * documents        Records of: title, ACL number (4), metadata, URL, source, update time in ms (8)
 * acls             Records of the distinct ACLs: a list of lists of principals
 * chunks           Records of: text, list of headings, page, first and last line (4 each), metadata
 * first_chunks     each document's first chunk, then the number of chunks (4 each)
 * chunk_documents  each chunk's document (4)
 * </pre>
 */
public final class DocumentTable {
  private static final String IDS = "ids";
  private static final String DOCUMENTS = "documents";
  private static final String ACLS = "acls";
  private static final String CHUNKS = "chunks";
  private static final String FIRST_CHUNKS = "first_chunks";
  private static final String CHUNK_DOCUMENTS = "chunk_documents";
  private static final int CACHED_ACLS = 256;

  /** A document's row. */
  public record Stored(String title, Attributes attributes) {}

  private record NumberedAcl(int number, Acl acl) {}

  private final Records ids;
  private final Records documents;
  private final Records acls;
  private final Records chunks;
  private final MemorySegment firstChunks;
  private final MemorySegment chunkDocuments;

  /** Threads race on it harmlessly: each entry is immutable and says which ACL it is. */
  private final @Nullable NumberedAcl[] recentAcls;

  DocumentTable(SegmentFile file) {
    ids = new Records(file.section(IDS));
    documents = new Records(file.section(DOCUMENTS));
    acls = new Records(file.section(ACLS));
    chunks = new Records(file.section(CHUNKS));
    firstChunks = file.section(FIRST_CHUNKS);
    chunkDocuments = file.section(CHUNK_DOCUMENTS);
    recentAcls = new @Nullable NumberedAcl[Math.min(acls.size(), CACHED_ACLS)];
  }

  /** Returns each document's first chunk, then the number of chunks. */
  static int[] write(SegmentFileWriter out, List<IndexedDocument> documents) throws IOException {
    Records.write(out, IDS, documents.stream().map(document -> document.id().getBytes(UTF_8)));
    Map<Acl, Integer> aclNumbers = new LinkedHashMap<>();
    Records.write(
        out,
        DOCUMENTS,
        documents.stream()
            .map(
                document ->
                    encode(
                        record -> {
                          record.putString(document.title());
                          record.putInt(
                              aclNumbers.computeIfAbsent(
                                  document.attributes().acl(), _ -> aclNumbers.size()));
                          document.attributes().writeDetailsTo(record);
                        })));
    Records.write(out, ACLS, aclNumbers.keySet().stream().map(acl -> encode(acl::writeTo)));
    Records.write(
        out,
        CHUNKS,
        documents.stream()
            .flatMap(document -> document.chunks().stream())
            .map(DocumentTable::encodeChunk));
    int[] firstChunks = new int[documents.size() + 1];
    for (int i = 0; i < documents.size(); i++) {
      firstChunks[i + 1] = firstChunks[i] + documents.get(i).chunks().size();
    }
    out.intSection(FIRST_CHUNKS, firstChunks);
    out.intSection(CHUNK_DOCUMENTS, chunkDocuments(firstChunks));
    return firstChunks;
  }

  static int[] chunkDocuments(int[] firstChunks) {
    int[] documents = new int[firstChunks[firstChunks.length - 1]];
    for (int i = 0; i < firstChunks.length - 1; i++) {
      Arrays.fill(documents, firstChunks[i], firstChunks[i + 1], i);
    }
    return documents;
  }

  private static byte[] encodeChunk(Chunk chunk) {
    return encode(
        record -> {
          record.putString(chunk.text());
          record.putList(chunk.headingPath(), record::putString);
          record.putInt(chunk.page());
          record.putInt(chunk.firstLine());
          record.putInt(chunk.lastLine());
          record.putString(chunk.metadata().json());
        });
  }

  private static byte[] encode(Consumer<BinaryOutput> fields) {
    BinaryOutput record = new BinaryOutput();
    fields.accept(record);
    return record.toBytes();
  }

  public int documentCount() {
    return ids.size();
  }

  public int chunkCount() {
    return chunks.size();
  }

  public int firstChunk(int document) {
    return firstChunks.getAtIndex(Layouts.INT, document);
  }

  public int endChunk(int document) {
    return firstChunk(document + 1);
  }

  public int documentOf(int chunk) {
    return chunkDocuments.getAtIndex(Layouts.INT, chunk);
  }

  public byte[] idBytes(int document) {
    return ids.get(document);
  }

  public String id(int document) {
    return new String(ids.get(document), UTF_8);
  }

  /** The document's number, or minus one minus the number that it would have. */
  public int find(byte[] id) {
    return Collections.binarySearch(
        new LazyList<>(ids.size(), ids::get), id, Arrays::compareUnsigned);
  }

  public Stored document(int document) {
    return decodeDocument(documents.get(document), this::acl);
  }

  private static Stored decodeDocument(byte[] record, IntFunction<Acl> aclOfNumber) {
    BinaryInput in = new BinaryInput(record);
    return new Stored(
        in.getString(), Attributes.readDetailsFrom(in, aclOfNumber.apply(in.getInt())));
  }

  /**
   * Reads each section for all of the chunks before the next, so that their cache misses overlap.
   *
   * @param patched the attributes that replace those stored, by document
   */
  public List<Passage> passages(int[] wanted, Map<Integer, Attributes> patched) {
    int[] owners = new int[wanted.length];
    Arrays.setAll(owners, i -> documentOf(wanted[i]));
    int[] positions = new int[wanted.length];
    Arrays.setAll(positions, i -> wanted[i] - firstChunk(owners[i]));
    byte[][] texts = chunks.getAll(wanted);
    byte[][] names = ids.getAll(owners);
    byte[][] rows = documents.getAll(owners);
    List<Passage> passages = new ArrayList<>(wanted.length);
    for (int i = 0; i < wanted.length; i++) {
      Stored stored = decodeDocument(rows[i], _ -> Acl.NOBODY);
      passages.add(
          Passage.of(
              new String(names[i], UTF_8),
              positions[i],
              stored.title(),
              patched.getOrDefault(owners[i], stored.attributes()),
              decodeChunk(texts[i])));
    }
    return passages;
  }

  public Chunk chunk(int chunk) {
    return decodeChunk(chunks.get(chunk));
  }

  private static Chunk decodeChunk(byte[] record) {
    BinaryInput in = new BinaryInput(record);
    return new Chunk(
        in.getString(),
        in.getList(in::getString),
        in.getInt(),
        in.getInt(),
        in.getInt(),
        new Metadata(in.getString()));
  }

  private Acl acl(int number) {
    NumberedAcl recent = recentAcls[number % recentAcls.length];
    if (recent == null || recent.number() != number) {
      recent = new NumberedAcl(number, Acl.readFrom(new BinaryInput(acls.get(number))));
      recentAcls[number % recentAcls.length] = recent;
    }
    return recent.acl();
  }
}
