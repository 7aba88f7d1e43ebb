package dev.gannet.core.concurrent;

import dev.gannet.core.error.ErrorCode;
import dev.gannet.core.error.GannetException;
import dev.gannet.core.io.Posix;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Thread pools whose threads end when idle and never keep the process alive.
 *
 * <p>Background pools run at a low priority, so that searches get the cores first. A new thread
 * inherits its starter's priority and cannot raise it, so when a background thread gives work to an
 * ordinary pool, an ordinary thread hands it over.
 */
public final class Pools {
  /** About a tenth of a contended core, so that even under full load the work ends. */
  private static final int BACKGROUND_NICENESS = 10;

  private static final ThreadLocal<Boolean> IN_BACKGROUND = ThreadLocal.withInitial(() -> false);

  /** Each sender waits for its hand-over, which bounds the queue. */
  private static final ThreadPoolExecutor GO_BETWEEN =
      new ThreadPoolExecutor(
          1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads("go-between"));

  private Pools() {}

  /** Refuses work with {@link ErrorCode#OVERLOADED} once {@code backlog} tasks wait. */
  public static ThreadPoolExecutor bounded(String work, int threads, int backlog) {
    return over(work, threads, new LinkedBlockingQueue<>(backlog));
  }

  public static ThreadPoolExecutor over(String work, int threads, BlockingQueue<Runnable> queue) {
    return new Pool(work, threads, queue, false);
  }

  public static ThreadPoolExecutor background(String work, int threads, int backlog) {
    GO_BETWEEN.prestartCoreThread();
    return new Pool(work, threads, new LinkedBlockingQueue<>(backlog), true);
  }

  /** Starts a thread whenever none is idle, and refuses work beyond {@code most}. */
  public static ThreadPoolExecutor backgroundOnDemand(String work, int most) {
    GO_BETWEEN.prestartCoreThread();
    ThreadPoolExecutor pool = new Pool(work, most, new SynchronousQueue<>(), true);
    pool.setCorePoolSize(0);
    return pool;
  }

  private static ThreadFactory threads(String work) {
    return Thread.ofPlatform().daemon().name("gannet-" + work + "-", 0).factory();
  }

  private static final class Pool extends ThreadPoolExecutor {
    private final boolean background;

    Pool(String work, int threads, BlockingQueue<Runnable> queue, boolean background) {
      super(
          threads,
          threads,
          1,
          TimeUnit.MINUTES,
          queue,
          threads(work),
          (_, _) -> {
            throw GannetException.overloaded(work);
          });
      this.background = background;
      allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable task) {
      if (!background && IN_BACKGROUND.get()) {
        Futures.await(CompletableFuture.runAsync(() -> super.execute(task), GO_BETWEEN));
      } else {
        super.execute(task);
      }
    }

    @Override
    protected void beforeExecute(Thread thread, Runnable task) {
      if (background && !IN_BACKGROUND.get()) {
        IN_BACKGROUND.set(true);
        Posix.beNice(BACKGROUND_NICENESS);
        Posix.giveWay(0, BACKGROUND_NICENESS);
      }
    }
  }
}
