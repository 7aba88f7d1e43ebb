package dev.gannet.index.compaction;

import static java.util.Objects.requireNonNull;

import dev.gannet.core.catalog.Manifest;
import dev.gannet.core.catalog.SegmentCatalog;
import dev.gannet.core.index.IndexedDocument;
import dev.gannet.core.tenant.TenantHead;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.segment.DocumentTable;
import dev.gannet.index.segment.LazyList;
import dev.gannet.index.segment.SegmentStore;
import dev.gannet.index.snapshot.DocumentCursor;
import dev.gannet.index.snapshot.SegmentView;
import dev.gannet.index.vector.Ancestor;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Copies the live documents of some segments of one snapshot into one, and swaps it in. */
final class Merge {
  private final TenantHead head;
  private final List<SegmentView> views;

  // Each document's segment and its number there, in the order of their ids.
  private final int[] viewOf;
  private final int[] documentOf;

  Merge(TenantHead head, List<SegmentView> views) {
    this.head = head;
    this.views = views;
    viewOf = new int[views.stream().mapToInt(SegmentView::liveDocumentCount).sum()];
    documentOf = new int[viewOf.length];
    DocumentCursor cursor = new DocumentCursor(views, "");
    for (int i = 0; i < viewOf.length; i++) {
      DocumentCursor.Position at = cursor.next();
      viewOf[i] = at.view();
      documentOf[i] = at.document();
    }
  }

  static List<String> names(List<SegmentView> views) {
    return views.stream().map(view -> view.segment().name()).toList();
  }

  void run(SegmentCatalog catalog, SegmentStore store, BuildControl control) {
    if (viewOf.length == 0) {
      catalog.replace(head.tenant(), names(views), null);
      return;
    }
    List<IndexedDocument> documents =
        new LazyList<>(viewOf.length, i -> views.get(viewOf[i]).export(documentOf[i]));
    String name =
        store.build(
            head.tenant(), requireNonNull(head.generation()), documents, ancestor(), control);
    boolean replaced = false;
    try {
      replaced =
          catalog.replace(head.tenant(), names(views), new Manifest.Entry(name, head.version()));
    } finally {
      if (!replaced) {
        store.discard(name);
      }
    }
  }

  private Ancestor ancestor() {
    SegmentView largest =
        Collections.max(views, Comparator.comparingInt(SegmentView::liveChunkCount));
    int place = views.indexOf(largest);
    int[] newChunks = new int[largest.segment().table().chunkCount()];
    Arrays.fill(newChunks, -1);
    int next = 0;
    for (int i = 0; i < viewOf.length; i++) {
      DocumentTable table = views.get(viewOf[i]).segment().table();
      for (int chunk = table.firstChunk(documentOf[i]);
          chunk < table.endChunk(documentOf[i]);
          chunk++, next++) {
        if (viewOf[i] == place) {
          newChunks[chunk] = next;
        }
      }
    }
    return new Ancestor(largest.segment().vectors(), newChunks);
  }
}
