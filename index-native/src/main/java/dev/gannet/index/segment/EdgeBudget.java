package dev.gannet.index.segment;

import java.util.function.LongSupplier;

/** The memory that segments may spend on the edge layout, first come first served. */
public final class EdgeBudget {
  private final LongSupplier limit;
  private long spent;

  public EdgeBudget(LongSupplier limit) {
    this.limit = limit;
  }

  public synchronized boolean covers(long bytes) {
    return spent + bytes <= limit.getAsLong();
  }

  synchronized boolean trySpend(long bytes) {
    boolean covered = covers(bytes);
    spent += covered ? bytes : 0;
    return covered;
  }

  synchronized void refund(long bytes) {
    spent -= bytes;
  }
}
