package org.enablegrid.transfer.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DiskPoolTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CompletableFuture<Void> endOfTest = new CompletableFuture<>();

  /** What the pool has scheduled, which runs only when the test says so. */
  private final Queue<Runnable> due = new ConcurrentLinkedQueue<>();

  private final ScheduledExecutorService timer =
      (ScheduledExecutorService)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {ScheduledExecutorService.class},
              (self, method, arguments) -> {
                due.add((Runnable) arguments[0]);
                return null;
              });

  @AfterEach
  void endLongTasks() {
    endOfTest.complete(null);
    threads.shutdown();
  }

  private void runTimerUntil(AtomicInteger count, int wanted) {
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(
            () -> {
              Optional.ofNullable(due.poll()).ifPresent(Runnable::run);
              return count.get() == wanted;
            });
  }

  @Test
  void longTasksDoNotMakeEveryShortOneWaitForTheTimer() {
    DiskPool pool = new DiskPool(threads, () -> timer);
    int longTasks = Math.min(100, Runtime.getRuntime().availableProcessors() + 4);
    AtomicInteger begun = new AtomicInteger();
    for (int i = 0; i < longTasks; i++) {
      pool.execute(
          () -> {
            begun.incrementAndGet();
            endOfTest.join();
          });
    }
    runTimerUntil(begun, longTasks);
    AtomicInteger done = new AtomicInteger();
    pool.execute(done::incrementAndGet);
    runTimerUntil(done, 1);

    for (int i = 0; i < 1000; i++) {
      pool.execute(done::incrementAndGet);
    }

    await().untilAsserted(() -> assertThat(done).hasValue(1001));
  }
}
