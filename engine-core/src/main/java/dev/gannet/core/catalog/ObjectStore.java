package dev.gannet.core.catalog;

import java.io.IOException;
import java.nio.file.Path;

/** Port: immutable files by name. Every method blocks. */
public interface ObjectStore {

  /** A local path, not yet existing, at which to write the object before {@link #put}. */
  Path draft(String name) throws IOException;

  /** Moves the draft into the store, and returns once it would survive a power cut. */
  void put(String name) throws IOException;

  /** The object as a local file. A mapping of it stays valid after the object is deleted. */
  Path fetch(String name) throws IOException;

  /** Removes the object and its draft, if they exist. */
  void delete(String name) throws IOException;
}
