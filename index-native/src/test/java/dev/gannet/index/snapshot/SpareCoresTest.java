package dev.gannet.index.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gannet.core.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SpareCoresTest {
  private final AtomicLong now = new AtomicLong();
  private final List<Runnable> asked = new ArrayList<>();
  private final SpareCores cores = new SpareCores(3, now::get, asked::add);

  @Test
  void helpIsAskedOnlyOfIdleCoresAndNeverWaitedFor() {
    cores.enter();
    assertThat(cores.map(5, i -> i * i)).containsExactly(0, 1, 4, 9, 16);
    assertThat(asked).hasSize(2);
    asked.clear();
    cores.enter();
    cores.enter();
    cores.leave();
    assertThat(cores.map(2, i -> i)).containsExactly(0, 1);
    assertThat(asked).as("just after every core was busy").isEmpty();
    now.addAndGet(Duration.ofSeconds(1).toNanos());
    cores.map(5, i -> i);
    assertThat(asked).hasSize(1);
  }

  @Test
  void aFailureIsThrownOnlyWhenNoShardIsStillBeingRead() {
    CountDownLatch bothStarted = new CountDownLatch(2);
    AtomicBoolean helperEnded = new AtomicBoolean();
    Thread caller = Thread.currentThread();
    SpareCores parallel = new SpareCores(2, now::get, task -> Thread.ofPlatform().start(task));
    assertThatThrownBy(
            () ->
                parallel.map(
                    2,
                    i -> {
                      bothStarted.countDown();
                      assertThatCode(bothStarted::await).doesNotThrowAnyException();
                      if (Thread.currentThread().equals(caller)) {
                        throw new IllegalStateException("broken");
                      }
                      Futures.pause(Duration.ofMillis(20));
                      return helperEnded.getAndSet(true);
                    }))
        .hasMessage("broken");
    assertThat(helperEnded).isTrue();
  }
}
