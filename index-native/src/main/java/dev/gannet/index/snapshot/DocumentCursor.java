package dev.gannet.index.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;

/** Goes through the live documents of several segments in the order of their ids. */
public final class DocumentCursor {

  /** A document, by the place of its segment in the list and its number there. */
  public record Position(int view, int document) {}

  private record Head(byte[] id, Position position) {}

  private final List<SegmentView> views;
  private final PriorityQueue<Head> heads =
      new PriorityQueue<>((a, b) -> Arrays.compareUnsigned(a.id(), b.id()));

  /** Starts at the first id after {@code after}. */
  public DocumentCursor(List<SegmentView> views, String after) {
    this.views = views;
    for (int view = 0; view < views.size(); view++) {
      int found = views.get(view).segment().table().find(after.getBytes(UTF_8));
      advance(view, found >= 0 ? found + 1 : -found - 1);
    }
  }

  public boolean hasNext() {
    return !heads.isEmpty();
  }

  public Position next() {
    Position position = heads.remove().position();
    advance(position.view(), position.document() + 1);
    return position;
  }

  private void advance(int view, int from) {
    int document = views.get(view).nextLive(from);
    if (document != NO_MORE_DOCS) {
      heads.add(
          new Head(
              views.get(view).segment().table().idBytes(document), new Position(view, document)));
    }
  }
}
