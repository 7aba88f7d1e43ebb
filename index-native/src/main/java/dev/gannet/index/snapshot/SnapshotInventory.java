package dev.gannet.index.snapshot;

import dev.gannet.core.index.Inventory;

/** The documents of a snapshot, whoever may read them. It ends the snapshot's lease when closed. */
final class SnapshotInventory implements Inventory {
  private final Snapshot snapshot;
  private final DocumentCursor cursor;

  SnapshotInventory(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.cursor = new DocumentCursor(snapshot.views(), "");
  }

  @Override
  public long version() {
    return snapshot.head().version();
  }

  @Override
  public boolean hasNext() {
    return cursor.hasNext();
  }

  @Override
  public Inventory.Entry next() {
    DocumentCursor.Position at = cursor.next();
    SegmentView view = snapshot.views().get(at.view());
    return new Inventory.Entry(
        view.segment().table().id(at.document()), view.document(at.document()).attributes());
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
