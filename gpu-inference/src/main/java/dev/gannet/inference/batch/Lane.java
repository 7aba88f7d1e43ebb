package dev.gannet.inference.batch;

/** The kinds of work, most urgent first. */
public enum Lane {
  QUERY(64),
  RERANK(256),
  /** A call that embeds many texts. */
  BULK(256),
  /** Its queue is short, because writers wait for a place and so take turns. */
  INGESTION(8);

  private final int batchesPerWorker;

  Lane(int batchesPerWorker) {
    this.batchesPerWorker = batchesPerWorker;
  }

  /** How many full batches may wait for each worker. */
  int batchesPerWorker() {
    return batchesPerWorker;
  }

  boolean isBackground() {
    return this == BULK || this == INGESTION;
  }
}
