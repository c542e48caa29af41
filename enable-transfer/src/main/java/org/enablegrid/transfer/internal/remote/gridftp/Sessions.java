package org.enablegrid.transfer.internal.remote.gridftp;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.enablegrid.transfer.internal.endpoint.Failures;
import org.enablegrid.transfer.internal.remote.foreign.Remote;
import org.enablegrid.transfer.model.TransferException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs tasks on sessions, each of which has a thread. They are opened as tasks queue up, and a
 * server that refuses another is asked for no more. Thread-safe.
 */
final class Sessions {
  interface Task<T> {
    T run(Session session) throws IOException;
  }

  private record Queued<T>(Task<T> task, CompletableFuture<T> result) {}

  private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
  private static final long IDLE_NANOS = 60_000_000_000L;

  /** Those beside the ones that move data, for listings and checksums. */
  private static final int SPARE = 2;

  private final Remote remote;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new DefaultThreadFactory("enable-ftp", true));
  private final Login login;
  private final ToIntFunction<Session> sessionsFor;
  private final ArrayDeque<Queued<?>> queue = new ArrayDeque<>();
  private final Set<Worker> workers = new HashSet<>();

  /** One until a login has worked, so that a wrong password is tried once. */
  private int most = 1;

  private int admitted = Integer.MAX_VALUE;
  private int busy;
  private int outages;
  private boolean loggedIn;
  private boolean closed;

  /**
   * @param sessionsFor says, on the first session's thread, how many should move data at once
   */
  Sessions(Remote remote, ToIntFunction<Session> sessionsFor) {
    this.sessionsFor = sessionsFor;
    this.remote = remote;
    this.login = new Login(remote, threads);
  }

  boolean encrypts() {
    return login.encrypts();
  }

  /** Behind those that wait. A task that is cancelled before it begins never runs. */
  <T> CompletableFuture<T> submit(Task<T> task) {
    return enqueue(task, false);
  }

  /** Ahead of those that wait. */
  <T> CompletableFuture<T> submitFirst(Task<T> task) {
    return enqueue(task, true);
  }

  private synchronized <T> CompletableFuture<T> enqueue(Task<T> task, boolean first) {
    Queued<T> queued = new Queued<>(task, new CompletableFuture<>());
    if (closed) {
      queued.result.cancel(false);
    } else if (first) {
      queue.addFirst(queued);
    } else {
      queue.addLast(queued);
    }
    addWorkers();
    notifyAll();
    return queued.result;
  }

  private void addWorkers() {
    while (workers.size() < Math.min(most, busy + queue.size())) {
      Worker worker = new Worker();
      workers.add(worker);
      threads.execute(worker);
    }
  }

  synchronized void close() {
    closed = true;
    queue.forEach(queued -> queued.result.cancel(false));
    queue.clear();
    workers.forEach(Worker::hangUp);
    threads.shutdownNow();
  }

  /** Lets so many move data at once, and returns how many the server is known to admit. */
  synchronized int allow(int sessions) {
    if (loggedIn) {
      most = Math.max(most, Math.min(admitted, sessions + SPARE));
      addWorkers();
    }
    return admitted;
  }

  synchronized int busy() {
    return busy;
  }

  /** Returns whether it is the first login, or the first after an outage. */
  private synchronized boolean noteLogin() {
    boolean first = !loggedIn;
    loggedIn = true;
    return first;
  }

  /** Returns the tasks that fail with it: all, unless another worker is left to try. */
  private synchronized List<Queued<?>> refused(Worker worker) {
    workers.remove(worker);
    most = Math.max(1, workers.size());
    admitted = workers.isEmpty() ? Integer.MAX_VALUE : most;
    if (!workers.isEmpty()) {
      return List.of();
    }
    loggedIn = false;
    List<Queued<?>> failed = List.copyOf(queue);
    queue.clear();
    return failed;
  }

  /** Null when the worker is to end. */
  private synchronized @Nullable Queued<?> next(Worker worker, Session session)
      throws InterruptedException {
    long endNanos = System.nanoTime() + IDLE_NANOS;
    int outagesBefore = outages;
    while (!session.isClosed()
        && outages == outagesBefore
        && queue.isEmpty()
        && endNanos - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, endNanos - System.nanoTime());
    }
    if (session.isClosed() || outages != outagesBefore || queue.isEmpty()) {
      workers.remove(worker);
      addWorkers();
      return null;
    }
    busy++;
    return queue.poll();
  }

  /** The idle sessions are likely dead too, and each would cost a try to find that out. */
  private synchronized void endIdleSessions() {
    outages++;
    notifyAll();
  }

  private synchronized void taskEnded() {
    busy--;
  }

  private TransferException failureOf(Throwable thrown) {
    return thrown instanceof IOException io
        ? Faults.of(remote.toString(), io)
        : Failures.from(thrown);
  }

  private final class Worker implements Runnable {
    private volatile @Nullable Closeable connection;

    @Override
    public void run() {
      try (Session session = login.open(socket -> connection = socket)) {
        connection = session;
        if (noteLogin()) {
          allow(sessionsFor.applyAsInt(session));
        }
        for (Queued<?> task = next(this, session); task != null; task = next(this, session)) {
          perform(task, session);
        }
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      } catch (IOException | RuntimeException | Error thrown) {
        LOG.debug("No session with {}", remote, thrown);
        refused(this).forEach(task -> task.result.completeExceptionally(failureOf(thrown)));
      }
    }

    /** The worker counts as free before anyone hears, as they may have its next task. */
    private <T> void perform(Queued<T> queued, Session session) {
      Runnable report = () -> {};
      try {
        if (!queued.result.isDone()) {
          T value = queued.task.run(session);
          report = () -> queued.result.complete(value);
        }
      } catch (IOException | RuntimeException | Error thrown) {
        TransferException failure = failureOf(thrown);
        if (!Faults.concernsOneName(failure)) {
          session.close();
        }
        if (failure.code() == TransferException.Code.UNREACHABLE) {
          endIdleSessions();
        }
        report = () -> queued.result.completeExceptionally(failure);
      }
      taskEnded();
      report.run();
    }

    void hangUp() {
      Closeable open = connection;
      if (open != null) {
        DataSockets.closeQuietly(open);
      }
    }
  }
}
