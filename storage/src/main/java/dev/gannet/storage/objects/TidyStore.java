package dev.gannet.storage.objects;

import dev.gannet.core.catalog.ObjectStore;
import java.io.IOException;

/** An object store as its owner sees it, who must tidy it now and then, and close it. */
public interface TidyStore extends ObjectStore, AutoCloseable {
  /** Removes from this node's disk what crashes, and deletions by other nodes, have left there. */
  void tidy() throws IOException;

  @Override
  void close();
}
