package dev.gannet.core.catalog;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Port: files by name. A segment is put once and fetched as a local file; anything else is written
 * and read whole. Every method blocks.
 */
public interface ObjectStore {
  /** An object as the store lists it. */
  record Entry(String name, Instant modifiedAt) {}

  /** A local path, not yet existing, at which to write the object before {@link #put}. */
  Path draft(String name) throws IOException;

  /** Moves the draft into the store, and returns once it would survive a power cut. */
  void put(String name) throws IOException;

  /** The object as a local file. A mapping of it stays valid after the object is deleted. */
  Path fetch(String name) throws IOException;

  /** Removes the object and its draft, if they exist. */
  void delete(String name) throws IOException;

  /** Drops this node's copy, if the store keeps one, so that the next fetch reads the original. */
  void evict(String name) throws IOException;

  /** Creates or replaces an object, whole and durably. Several nodes may do so at once. */
  void write(String name, byte[] bytes) throws IOException;

  /** The object as the store has it now, never a node's copy. */
  Optional<byte[]> read(String name) throws IOException;

  /** Visits every object whose name starts so, in no order. The visitor may delete them. */
  void list(String prefix, Consumer<Entry> visitor) throws IOException;
}
