package org.enablegrid.transfer.internal.engine;

import java.util.ArrayDeque;
import java.util.function.Consumer;

/**
 * Begins jobs in order, while the paths of those under way are within a size. Without it, a full
 * window of the longest paths would be 64 MiB in requests, and as much in a server. Lives on the
 * loop.
 */
final class NameWindow {
  /**
   * Paths of up to 512 bytes never wait. The only jobs that can wait for one not yet begun are the
   * directories above it, and 512 of those take at most 2 MiB.
   */
  private static final long MAX_BYTES = 8 << 20;

  private final Consumer<Job> begin;
  private final ArrayDeque<Job> waiting = new ArrayDeque<>();
  private long begunBytes;
  private boolean advancing;

  NameWindow(Consumer<Job> begin) {
    this.begin = begin;
  }

  void add(Job job) {
    waiting.add(job);
    advance();
  }

  void ended(Job job) {
    begunBytes -= job.nameBytes;
    advance();
  }

  /** A job may end as it begins, which must not deepen the stack for each that waits. */
  private void advance() {
    if (advancing) {
      return;
    }
    advancing = true;
    try {
      while (begunBytes < MAX_BYTES && !waiting.isEmpty()) {
        Job next = waiting.remove();
        begunBytes += next.nameBytes;
        begin.accept(next);
      }
    } finally {
      advancing = false;
    }
  }
}
