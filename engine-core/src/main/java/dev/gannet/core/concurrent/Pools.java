package dev.gannet.core.concurrent;

import dev.gannet.core.error.GannetException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Thread pools whose threads end when idle and never keep the process alive. */
public final class Pools {
  private Pools() {}

  /** Refuses work with {@link ErrorCode#OVERLOADED} once {@code backlog} tasks wait. */
  public static ThreadPoolExecutor bounded(String work, int threads, int backlog) {
    return over(work, threads, new LinkedBlockingQueue<>(backlog));
  }

  public static ThreadPoolExecutor over(String work, int threads, BlockingQueue<Runnable> queue) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            TimeUnit.MINUTES,
            queue,
            Thread.ofPlatform().daemon().name("gannet-" + work + "-", 0).factory(),
            (_, _) -> {
              throw GannetException.overloaded(work);
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
