package dev.gannet.core.index;

import dev.gannet.core.document.Attributes;
import java.util.Iterator;

/** Every live document of an index at one version, in the order of their ids' UTF-8 bytes. */
public interface Inventory extends Iterator<Inventory.Entry>, AutoCloseable {
  /** A document as the index holds it. */
  record Entry(String id, Attributes attributes) {}

  long version();

  @Override
  void close();
}
