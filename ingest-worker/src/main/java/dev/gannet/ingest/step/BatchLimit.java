package dev.gannet.ingest.step;

/** Decides where one batch ends and the next begins. */
public final class BatchLimit {
  /** About this much text takes a few seconds to embed. */
  private static final long MOST_WEIGHT = 512 << 10;

  private final int mostDocuments;
  private long weight = MOST_WEIGHT;
  private int documents;

  public BatchLimit(int mostDocuments) {
    this.mostDocuments = mostDocuments;
  }

  /** Adds a document, and returns whether it is the first of a batch. */
  public boolean startsBatch(long documentWeight) {
    boolean starts = weight >= MOST_WEIGHT || documents == mostDocuments;
    weight = documentWeight + (starts ? 0 : weight);
    documents = starts ? 1 : documents + 1;
    return starts;
  }
}
