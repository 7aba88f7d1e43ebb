package dev.gannet.index.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gannet.core.access.Principals;
import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.document.Attributes;
import dev.gannet.core.document.Metadata;
import dev.gannet.core.filter.FieldKeys;
import dev.gannet.core.filter.Filter;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.index.Passage;
import dev.gannet.index.rank.Bitmaps;
import dev.gannet.index.rank.Scope;
import dev.gannet.index.segment.DocumentTable;
import dev.gannet.index.segment.LazyList;
import dev.gannet.index.segment.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;

/**
 * A segment as of one version: its own contents, less the deletions and with the attribute changes
 * that the log holds for it. Applying the log gives a new view, and costs no inference or build.
 */
public final class SegmentView {
  private final Segment segment;
  private final long foldedVersion;
  private final QueryCache cache;

  /** Keys what depends only on the segment, and so outlives each view. */
  private final Object segmentToken;

  private final Object viewToken = new Object();
  private final FixedBitSet liveDocuments;
  private final int liveDocumentCount;
  private final Scope live;
  private final long liveLength;
  private final Map<Integer, Attributes> patched;

  private SegmentView(
      Segment segment,
      long foldedVersion,
      QueryCache cache,
      Object segmentToken,
      FixedBitSet liveDocuments,
      Scope live,
      long liveLength,
      Map<Integer, Attributes> patched) {
    this.segment = segment;
    this.foldedVersion = foldedVersion;
    this.cache = cache;
    this.segmentToken = segmentToken;
    this.liveDocuments = liveDocuments;
    this.liveDocumentCount = liveDocuments.cardinality();
    this.live = live;
    this.liveLength = liveLength;
    this.patched = patched;
  }

  static SegmentView of(Segment segment, long foldedVersion, QueryCache cache) {
    FixedBitSet chunks = Bitmaps.full(segment.table().chunkCount());
    return new SegmentView(
        segment,
        foldedVersion,
        cache,
        new Object(),
        Bitmaps.full(segment.table().documentCount()),
        segment.vectors().scope(chunks),
        segment.lexical().lengthOf(chunks),
        Map.of());
  }

  /** Applying an entry again changes nothing. */
  SegmentView apply(List<Manifest.LoggedChange> changes) {
    DocumentTable table = segment.table();
    List<Integer> removed = new ArrayList<>();
    Map<Integer, Attributes> changed = new HashMap<>();
    for (Manifest.LoggedChange change : changes) {
      int document = change.version() > foldedVersion ? find(change.documentId()) : -1;
      if (document < 0) {
        continue;
      }
      // Content published after this segment's version lives in another segment.
      if (change.attributes() == null || change.contentVersion() > foldedVersion) {
        removed.add(document);
      } else {
        changed.put(document, change.attributes());
      }
    }
    if (removed.isEmpty() && changed.isEmpty()) {
      return this;
    }
    patched.forEach(changed::putIfAbsent);
    FixedBitSet documents = liveDocuments.clone();
    FixedBitSet lost = new FixedBitSet(table.chunkCount());
    for (int document : removed) {
      changed.remove(document);
      documents.clear(document);
      setChunks(lost, document, true);
    }
    FixedBitSet chunks = live.chunks().clone();
    chunks.andNot(lost);
    return new SegmentView(
        segment,
        foldedVersion,
        cache,
        segmentToken,
        documents,
        removed.isEmpty() ? live : segment.vectors().scope(chunks),
        liveLength - segment.lexical().lengthOf(lost),
        changed);
  }

  Scope readableBy(Principals reader) {
    return cache.get(
        viewToken,
        reader,
        null,
        Scope.class,
        () -> {
          FixedBitSet chunks =
              cache
                  .get(
                      segmentToken,
                      reader,
                      null,
                      FixedBitSet.class,
                      () -> segment.bitmaps().readableBy(reader))
                  .clone();
          patched.forEach(
              (document, attributes) ->
                  setChunks(chunks, document, attributes.acl().allows(reader)));
          chunks.and(live.chunks());
          return segment.vectors().scope(chunks);
        });
  }

  Scope visibleTo(Principals reader, Filter filter) {
    return cache.get(
        viewToken,
        reader,
        filter,
        Scope.class,
        () -> {
          FixedBitSet chunks = matching(filter).clone();
          chunks.and(readableBy(reader).chunks());
          return segment.vectors().scope(chunks);
        });
  }

  private FixedBitSet matching(Filter filter) {
    FixedBitSet asBuilt =
        cache.get(
            segmentToken,
            filter,
            null,
            FixedBitSet.class,
            () -> segment.bitmaps().matching(filter));
    return patched.isEmpty()
        ? asBuilt
        : cache.get(
            viewToken,
            filter,
            null,
            FixedBitSet.class,
            () -> {
              FixedBitSet chunks = asBuilt.clone();
              patched.forEach(
                  (document, attributes) -> matchAgain(filter, document, attributes, chunks));
              return chunks;
            });
  }

  private void matchAgain(Filter filter, int document, Attributes attributes, FixedBitSet chunks) {
    DocumentTable table = segment.table();
    String id = table.id(document);
    Map<Metadata, Boolean> verdicts = new HashMap<>();
    for (int chunk = table.firstChunk(document); chunk < table.endChunk(document); chunk++) {
      if (verdicts.computeIfAbsent(
          table.chunk(chunk).metadata(),
          own -> filter.matches(FieldKeys.of(id, attributes, own)))) {
        chunks.set(chunk);
      } else {
        chunks.clear(chunk);
      }
    }
  }

  private void setChunks(FixedBitSet chunks, int document, boolean value) {
    int first = segment.table().firstChunk(document);
    int end = segment.table().endChunk(document);
    if (first < end && value) {
      chunks.set(first, end);
    } else if (first < end) {
      chunks.clear(first, end);
    }
  }

  int liveCount(BytesRef term, Callable<Integer> count) {
    return cache.get(viewToken, term, null, Integer.class, count);
  }

  /** The live document's number, or a negative one. */
  int find(String id) {
    int document = segment.table().find(id.getBytes(UTF_8));
    return document >= 0 && liveDocuments.get(document) ? document : -1;
  }

  /** The first live document from this number on, or {@code NO_MORE_DOCS}. */
  public int nextLive(int document) {
    return Bitmaps.next(liveDocuments, document);
  }

  DocumentTable.Stored document(int document) {
    DocumentTable.Stored stored = segment.table().document(document);
    Attributes attributes = patched.get(document);
    return attributes == null ? stored : new DocumentTable.Stored(stored.title(), attributes);
  }

  List<Passage> passages(int[] chunks) {
    return segment.table().passages(chunks, patched);
  }

  /** The document as a merge copies it. Its lists read from the segment, which must stay open. */
  public IndexedDocument export(int document) {
    DocumentTable table = segment.table();
    DocumentTable.Stored stored = document(document);
    int first = table.firstChunk(document);
    int chunks = table.endChunk(document) - first;
    return new IndexedDocument(
        table.id(document),
        stored.title(),
        stored.attributes(),
        new LazyList<>(chunks, i -> table.chunk(first + i)),
        new LazyList<>(chunks, i -> segment.vectors().vector(first + i)));
  }

  public Segment segment() {
    return segment;
  }

  Scope live() {
    return live;
  }

  long liveLength() {
    return liveLength;
  }

  public int liveDocumentCount() {
    return liveDocumentCount;
  }

  public int liveChunkCount() {
    return live.chunkCount();
  }

  public int patchedDocumentCount() {
    return patched.size();
  }
}
