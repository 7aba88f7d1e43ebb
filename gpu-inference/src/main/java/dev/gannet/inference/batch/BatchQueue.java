package dev.gannet.inference.batch;

import static java.util.Objects.requireNonNull;

import dev.gannet.inference.batch.Request.Input;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Hands workers their next batch, from the most urgent lane that has one. */
final class BatchQueue {
  private final Map<Lane, Waiting> lanes = new EnumMap<>(Lane.class);
  private final long patience;
  private final ReentrantLock lock = new ReentrantLock();
  private final java.util.concurrent.locks.Condition filled = lock.newCondition();
  private boolean closed;

  private static final class Waiting {
    final FairQueue inputs = new FairQueue();
    long tokensPassedOver;
  }

  /** A lane gets one batch after waiting for {@code patience} tokens of others, so none starves. */
  BatchQueue(long patience) {
    this.patience = patience;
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
          charge(lane, batch);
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
      if (!lane.inputs.isEmpty() && (next == null || lane.tokensPassedOver >= patience)) {
        next = lane;
      }
    }
    return next;
  }

  private void charge(Waiting served, List<Input<?>> batch) {
    long tokens = 0;
    for (Input<?> input : batch) {
      tokens += input.length();
    }
    boolean more = false;
    for (Waiting lane : lanes.values()) {
      boolean waits = !lane.inputs.isEmpty();
      lane.tokensPassedOver = waits && !lane.equals(served) ? lane.tokensPassedOver + tokens : 0;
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
