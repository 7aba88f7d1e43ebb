package dev.gannet.inference.remote;

import dev.gannet.core.catalog.ObjectStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A store of whole objects, with no segments. */
final class ObjectsInMemory implements ObjectStore {
  final Map<String, byte[]> objects = new ConcurrentHashMap<>();
  volatile boolean out;

  @Override
  public void write(String name, byte[] bytes) {
    objects.put(name, bytes);
  }

  @Override
  public Optional<byte[]> read(String name) throws IOException {
    if (out) {
      throw new IOException("The store is out");
    }
    return Optional.ofNullable(objects.get(name));
  }

  @Override
  public Path draft(String name) {
    throw new AssertionError();
  }

  @Override
  public void put(String name) {
    throw new AssertionError();
  }

  @Override
  public Path fetch(String name) {
    throw new AssertionError();
  }

  @Override
  public void delete(String name) {
    throw new AssertionError();
  }

  @Override
  public void evict(String name) {
    throw new AssertionError();
  }

  @Override
  public void list(String prefix, Consumer<Entry> visitor) {
    throw new AssertionError();
  }
}
