package dev.gannet.core.concurrent;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Bounds the work that waits for something, in any unit of cost.
 *
 * <p>The tenants that have work have equal shares of the capacity, so a tenant that fills its own
 * shuts nobody else out. A request is admitted whole if its tenant has any room.
 */
public final class Admission {
  public static final int MOST_REQUESTS = 1 << 16;

  private final long capacity;
  private final Map<String, Long> held = new HashMap<>();
  private final ReentrantLock lock;
  private final Condition released;
  private int requests;

  /** With {@code inTurn}, those who wait get in before those who come later. */
  public Admission(long capacity, boolean inTurn) {
    this.capacity = capacity;
    lock = new ReentrantLock(inTurn);
    released = lock.newCondition();
  }

  public boolean tryEnter(String tenant, long cost) {
    lock.lock();
    try {
      long own = held.getOrDefault(tenant, 0L);
      if (requests == MOST_REQUESTS || own * held.size() >= capacity) {
        return false;
      }
      held.put(tenant, own + cost);
      requests++;
      return true;
    } finally {
      lock.unlock();
    }
  }

  public void enter(String tenant, long cost) {
    lock.lock();
    try {
      while (!tryEnter(tenant, cost)) {
        released.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }

  public void leave(String tenant, long cost) {
    lock.lock();
    try {
      held.computeIfPresent(tenant, (_, own) -> own == cost ? null : own - cost);
      requests--;
      released.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
