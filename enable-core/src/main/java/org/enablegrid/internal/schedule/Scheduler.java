package org.enablegrid.internal.schedule;

import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.enablegrid.internal.history.PathKey;
import org.enablegrid.internal.history.PathTable;
import org.enablegrid.internal.history.Sample;
import org.enablegrid.internal.meter.AdviceMeters;
import org.enablegrid.internal.net.Network;
import org.enablegrid.internal.probe.PathTarget;
import org.enablegrid.internal.train.PeerBusyException;
import org.enablegrid.internal.util.DaemonThreads;
import org.enablegrid.internal.util.Futures;
import org.enablegrid.model.Measurement;
import org.enablegrid.spi.Probe;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Schedule} in real time, on a pool of workers. Thread-safe. */
public final class Scheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  /** Ten pings, four traces, one bandwidth test, and one to spare. */
  private static final int WORKERS = 16;

  private static final long TICK_MILLIS = 200;
  private static final long MIN_PAUSE_MILLIS = 500;
  private static final long MAX_PAUSE_MILLIS = 3000;

  private final Schedule schedule;
  private final PathTable table;
  private final Network network;
  private final Consumer<Sample> recorder;
  private final AdviceMeters meters;
  private final InstantSource clock;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(new DaemonThreads("enable-probe"));
  private int running;
  private int peersWaiting;
  private boolean closed;

  /** The recorder must have put a sample in the table by the time it returns. */
  public Scheduler(
      Schedule schedule,
      PathTable table,
      Network network,
      Consumer<Sample> recorder,
      AdviceMeters meters,
      InstantSource clock) {
    this.meters = meters;
    this.schedule = schedule;
    this.table = table;
    this.network = network;
    this.recorder = recorder;
    this.clock = clock;
  }

  public void start() {
    workers.execute(this::dispatch);
  }

  /** Changes the schedule under its lock, and starts what has become due. */
  public synchronized void update(Consumer<Schedule> change) {
    change.accept(schedule);
    notifyAll();
  }

  /** Notes the use of a path. It wakes nobody, since every question passes through here. */
  public synchronized void notice(PathKey path, long delayMillis) {
    schedule.notice(path, delayMillis, clock.millis());
  }

  /** Uses the schedule under its lock; what becomes due starts at the next tick. */
  public synchronized <T> T read(Function<Schedule, T> query) {
    return query.apply(schedule);
  }

  /**
   * Takes the one bandwidth slot for a test that a peer drives, ahead of the scheduled ones.
   *
   * @return the bytes that the test may move, or 0 if it did not get the slot
   */
  public synchronized long takeSlot(Duration patience) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + patience.toNanos();
    peersWaiting++;
    try {
      while (!closed) {
        long allowanceBytes = schedule.allowanceBytes(clock.millis());
        if (allowanceBytes > 0 && schedule.takeSlot()) {
          return allowanceBytes;
        }
        if (allowanceBytes <= 0 || deadlineNanos - System.nanoTime() <= 0) {
          break;
        }
        TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
      }
      return 0;
    } finally {
      peersWaiting--;
    }
  }

  public synchronized void releaseSlot(long spentBytes) {
    schedule.releaseSlot(spentBytes, clock.millis());
    notifyAll();
  }

  private synchronized void dispatch() {
    try {
      while (!closed) {
        Schedule.Job job =
            running < WORKERS ? schedule.start(peersWaiting == 0, clock.millis()) : null;
        if (job == null) {
          wait(TICK_MILLIS);
        } else {
          running++;
          workers.execute(() -> run(job));
        }
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Schedule.Job job) {
    Optional<Duration> rtt = table.estimate(job.path()).knownRtt();
    PathTarget target =
        new PathTarget(
            job.path(), job.port(), rtt, job.allowanceBytes(), new AtomicLong(), network, false);
    // Random, so that two servers that found each other busy do not meet again.
    long pauseMillis = ThreadLocalRandom.current().nextLong(MIN_PAUSE_MILLIS, MAX_PAUSE_MILLIS);
    try {
      long startNanos = System.nanoTime();
      Measurement result = attempt(job.probe(), target);
      if (result != null) {
        meters.probed(result, System.nanoTime() - startNanos, target.spentBytes().get());
        recorder.accept(Sample.at(clock.millis(), job.path(), result, null));
        pauseMillis = 0;
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } finally {
      synchronized (this) {
        running--;
        schedule.finish(job, target.spentBytes().get(), pauseMillis, clock.millis());
        notifyAll();
      }
    }
  }

  /** Returns the result, which for a failure is only a note; null if now is not the time. */
  private static @Nullable Measurement attempt(Probe probe, PathTarget target)
      throws InterruptedException {
    try {
      if (!probe.canRun(target)) {
        return null;
      }
      Measurement result = probe.run(target);
      if (!result.test().equals(probe.name())) {
        throw new IllegalStateException("it named its result '" + result.test() + "'");
      }
      return result;
    } catch (PeerBusyException e) {
      return null;
    } catch (IOException e) {
      return Measurement.builder(probe.name()).note(Futures.describe(e)).build();
    } catch (RuntimeException e) {
      LOG.warn("The test {} of {} failed", probe.name(), target.remote(), e);
      return Measurement.builder(probe.name())
          .note("the test failed; the server's log says why")
          .build();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      schedule.remove((path, entry) -> true);
      notifyAll();
    }
    DaemonThreads.stop(workers);
  }
}
