package dev.gannet.index.snapshot;

import dev.gannet.core.concurrent.Pools;
import java.util.concurrent.LinkedBlockingQueue;

/** What the searches of all tenants share. */
public record SearchResources(QueryCache cache, SpareCores cores) {
  public static SearchResources ofThisMachine() {
    int cores = Runtime.getRuntime().availableProcessors();
    // A search asks for no more helpers than there are idle cores, which bounds the queue.
    return new SearchResources(
        new QueryCache(),
        new SpareCores(
            cores, System::nanoTime, Pools.over("shards", cores, new LinkedBlockingQueue<>())));
  }
}
