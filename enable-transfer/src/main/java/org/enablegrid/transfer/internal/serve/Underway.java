package org.enablegrid.transfer.internal.serve;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.TransferException;

/** The sessions, requests and ordered copies that a server is working on. Thread-safe. */
final class Underway {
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
              work.stop.accept(revoked);
            }
          }
        });
  }

  long count() {
    return all.values().stream().filter(work -> work.live.getAsBoolean()).count();
  }
}
