package org.enablegrid.transfer.internal.serve;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.TransferException;

/** The sessions, requests and ordered copies that a server is working on. Thread-safe. */
final class Underway {
  private static final long LOOK_EVERY_MILLIS = 20;

  private record Work(Rights rights, BooleanSupplier live, Consumer<TransferException> stop) {}

  private final Map<Object, Work> all = new ConcurrentHashMap<>();

  /**
   * Counts a piece of work until it is removed. Both callbacks come from any thread.
   *
   * @param live whether it is worth waiting for
   */
  void add(Object key, Rights rights, BooleanSupplier live, Consumer<TransferException> stop) {
    all.put(key, new Work(rights, live, stop));
  }

  void remove(Object key) {
    all.remove(key);
  }

  void stopRevoked() {
    all.forEach(
        (key, work) -> {
          if (work.rights.isRevoked() && all.remove(key) != null) {
            try {
              work.rights.checkInForce();
            } catch (TransferException revoked) {
              work.rights.trail().note("stop", "", revoked);
              work.stop.accept(revoked);
            }
          }
        });
  }

  /** Returns whether all live work has ended within the limit. */
  boolean awaitNone(Duration limit) throws InterruptedException {
    long startNanos = System.nanoTime();
    while (all.values().stream().anyMatch(work -> work.live.getAsBoolean())) {
      if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(limit) >= 0) {
        return false;
      }
      Thread.sleep(LOOK_EVERY_MILLIS);
    }
    return true;
  }
}
