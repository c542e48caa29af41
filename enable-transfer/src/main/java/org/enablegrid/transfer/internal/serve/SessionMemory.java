package org.enablegrid.transfer.internal.serve;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.enablegrid.transfer.model.TransferException;

/**
 * Bounds what all sessions hold at their clients' bidding. Each session has limits of its own, but
 * many at their limits would exhaust a small heap and so fail everybody. The one that holds the
 * most is ended instead, and its client resumes. Thread-safe.
 */
final class SessionMemory {
  /** A smaller change is not worth the lock. */
  private static final long STEP_BYTES = 16 << 10;

  private final long limitBytes;
  private final Set<Account> accounts = new HashSet<>();
  private long heldBytes;

  SessionMemory(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** For open handles, orders on their way in, and replies that await their acknowledgement. */
  static SessionMemory ofHeap() {
    return new SessionMemory(Runtime.getRuntime().maxMemory() / 3);
  }

  /** For blocks that have begun to arrive. Direct memory is as large as the heap by default. */
  static SessionMemory ofBuffers() {
    return new SessionMemory(Runtime.getRuntime().maxMemory() / 8 * 5);
  }

  /**
   * @param stop ends the session; called on any thread, and must not block
   */
  synchronized Account open(Consumer<TransferException> stop) {
    Account account = new Account(stop);
    accounts.add(account);
    return account;
  }

  private synchronized void update(Account account, long bytes) {
    if (accounts.contains(account)) {
      heldBytes += bytes - account.bytes;
      account.bytes = bytes;
    }
    while (heldBytes > limitBytes) {
      Account largest =
          accounts.stream().max(Comparator.comparingLong(it -> it.bytes)).orElseThrow();
      remove(largest);
      largest.stop.accept(
          new TransferException(
              TransferException.Code.UNREACHABLE,
              "the server is short of memory, and this session held the most; try again later,"
                  + " or have the site give the server more"));
    }
  }

  private synchronized void remove(Account account) {
    if (accounts.remove(account)) {
      heldBytes -= account.bytes;
    }
  }

  /** One session's part. */
  final class Account {
    private final Consumer<TransferException> stop;
    private volatile long bytes;

    private Account(Consumer<TransferException> stop) {
      this.stop = stop;
    }

    void set(long nowBytes) {
      if (Math.abs(nowBytes - bytes) >= STEP_BYTES) {
        update(this, nowBytes);
      }
    }

    void close() {
      remove(this);
    }
  }
}
