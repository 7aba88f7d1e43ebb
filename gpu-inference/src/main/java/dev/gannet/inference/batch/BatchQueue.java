package dev.gannet.inference.batch;

import static java.util.Objects.requireNonNull;

import dev.gannet.inference.batch.Request.Input;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Hands workers their next batch, from the most urgent lane that has one. */
final class BatchQueue {
  /** A lane gets one batch after being passed over this many times, so that none starves. */
  private static final int PATIENCE = 16;

  private final Map<Lane, Waiting> lanes = new EnumMap<>(Lane.class);

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition filled = lock.newCondition();
  private boolean closed;

  private static final class Waiting {
    final FairQueue inputs = new FairQueue();
    int passedOver;
  }

  BatchQueue() {
    for (Lane lane : Lane.values()) {
      lanes.put(lane, new Waiting());
    }
  }

  /** Returns false if it is closed. */
  boolean add(String tenant, Lane lane, List<? extends Input<?>> inputs) {
    lock.lock();
    try {
      if (!closed) {
        FairQueue queue = requireNonNull(lanes.get(lane)).inputs;
        inputs.forEach(input -> queue.add(tenant, input));
        filled.signal();
      }
      return !closed;
    } finally {
      lock.unlock();
    }
  }

  /** Waits only while there is nothing to do. Empty once it is closed and drained. */
  List<Input<?>> take() {
    lock.lock();
    try {
      while (true) {
        Waiting lane = nextLane();
        if (lane == null && closed) {
          return List.of();
        } else if (lane == null) {
          filled.awaitUninterruptibly();
          continue;
        }
        List<Input<?>> batch = lane.inputs.nextBatch();
        if (!batch.isEmpty()) {
          served(lane);
          return batch;
        }
      }
    } finally {
      lock.unlock();
    }
  }

  private @Nullable Waiting nextLane() {
    Waiting next = null;
    for (Waiting lane : lanes.values()) {
      if (!lane.inputs.isEmpty() && (next == null || lane.passedOver >= PATIENCE)) {
        next = lane;
      }
    }
    return next;
  }

  private void served(Waiting served) {
    boolean more = false;
    for (Waiting lane : lanes.values()) {
      boolean waits = !lane.inputs.isEmpty();
      lane.passedOver = waits && !lane.equals(served) ? lane.passedOver + 1 : 0;
      more |= waits;
    }
    if (more) {
      filled.signal();
    }
  }

  void close() {
    lock.lock();
    try {
      closed = true;
      filled.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
