package dev.gannet.index.compaction;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.gannet.core.concurrent.Pools;
import dev.gannet.core.error.GannetException;
import dev.gannet.index.format.BuildControl;
import dev.gannet.index.snapshot.TenantIndex;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that compaction runs on, and what becomes of a job that fails. */
final class Jobs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

  /** Each has a thread of its own, or small segments would pile up behind a long job. */
  enum Length {
    /** Does not yield to searches, since it saves them more than it costs. */
    TINY,
    SHORT,
    LONG
  }

  // Each segment is in one job of each kind at most, which bounds these queues.
  private final ExecutorService tinyJobs = Pools.bounded("tiny-merges", 1, Integer.MAX_VALUE);
  private final ExecutorService shortJobs = Pools.background("small-merges", 1, Integer.MAX_VALUE);
  private final ExecutorService longJobs = Pools.background("large-merges", 1, Integer.MAX_VALUE);

  /** After a failure such as a full disk, a tenant waits rather than fail again on every write. */
  private final Cache<TenantIndex, Boolean> failedLately =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  private final BiConsumer<TenantIndex, Runnable> afterJob;
  private final BooleanSupplier searchedLately;
  private volatile boolean closing;

  /** {@code afterJob} is given each ended job's tenant, and its {@code forget} to run. */
  Jobs(BooleanSupplier searchedLately, BiConsumer<TenantIndex, Runnable> afterJob) {
    this.searchedLately = searchedLately;
    this.afterJob = afterJob;
  }

  boolean accepts(TenantIndex tenant) {
    return !closing && failedLately.getIfPresent(tenant) == null;
  }

  /** The future completes normally even if the work fails. */
  CompletableFuture<?> start(TenantIndex tenant, Length length, Runnable work, Runnable forget) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            work.run();
          } catch (CancellationException _) {
            // Shutting down, or the segment is on its way out.
          } catch (RuntimeException | OutOfMemoryError e) {
            report(tenant, e);
          } finally {
            afterJob.accept(tenant, forget);
          }
        },
        switch (length) {
          case TINY -> tinyJobs;
          case SHORT -> shortJobs;
          case LONG -> longJobs;
        });
  }

  /** A long job uses every core, or half beside searches. Any stops if pointless, or on closing. */
  BuildControl control(Length length, BooleanSupplier pointless) {
    int cores = Runtime.getRuntime().availableProcessors();
    int spare = searchedLately.getAsBoolean() ? Math.max(1, cores / 2) : cores;
    return new BuildControl(
        length == Length.LONG ? spare : 1, () -> closing || pointless.getAsBoolean());
  }

  private void report(TenantIndex tenant, Throwable failure) {
    failedLately.put(tenant, true);
    if (!closing) {
      LOG.warn(
          "Compaction of tenant {} will be tried again later: {}",
          tenant.name(),
          failure.getMessage(),
          failure instanceof GannetException ? null : failure);
    }
  }

  void refuseMore() {
    closing = true;
  }

  /** Waits for the jobs under way to notice {@link #refuseMore}. */
  @Override
  public void close() {
    tinyJobs.close();
    shortJobs.close();
    longJobs.close();
  }
}
