package dev.gannet.inference.batch;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Bounds the work that one lane holds, in estimated tokens.
 *
 * <p>The tenants with work in the lane have equal shares of it, so a tenant that fills its own
 * shuts nobody else out. A request is admitted whole if its tenant has any room.
 */
final class Admission {
  private static final int MOST_REQUESTS = 1 << 16;

  private final long capacity;
  private final Map<String, Long> held = new HashMap<>();
  private final ReentrantLock lock;
  private final java.util.concurrent.locks.Condition released;
  private int requests;

  /** With {@code inTurn}, those who wait get in before those who come later. */
  Admission(long capacity, boolean inTurn) {
    this.capacity = capacity;
    lock = new ReentrantLock(inTurn);
    released = lock.newCondition();
  }

  boolean tryEnter(String tenant, long tokens) {
    lock.lock();
    try {
      long own = held.getOrDefault(tenant, 0L);
      if (requests == MOST_REQUESTS || own * held.size() >= capacity) {
        return false;
      }
      held.put(tenant, own + tokens);
      requests++;
      return true;
    } finally {
      lock.unlock();
    }
  }

  void enter(String tenant, long tokens) {
    lock.lock();
    try {
      while (!tryEnter(tenant, tokens)) {
        released.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }

  void leave(String tenant, long tokens) {
    lock.lock();
    try {
      held.computeIfPresent(tenant, (_, own) -> own == tokens ? null : own - tokens);
      requests--;
      released.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
