package org.enablegrid.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.enablegrid.internal.net.Network;
import org.enablegrid.transfer.internal.local.DiskPool;
import org.jspecify.annotations.Nullable;

/** The threads and limits that a client or a server runs on. */
final class Resources implements AutoCloseable {
  private static final long IDLE_THREAD_SECONDS = 10;

  final DiskPool pool;
  private final @Nullable ExecutorService ownThreads;

  /**
   * @param callersThreads null to make our own
   */
  Resources(String threadName, @Nullable Executor callersThreads, Network network) {
    this.ownThreads =
        callersThreads != null
            ? null
            : new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                IDLE_THREAD_SECONDS,
                SECONDS,
                new SynchronousQueue<>(),
                new DefaultThreadFactory(threadName, true));
    this.pool =
        new DiskPool(
            requireNonNull(callersThreads != null ? callersThreads : ownThreads), network::loops);
  }

  static int checkedBufferBytes(int bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException("the largest buffer must be above 0 bytes, not " + bytes);
    }
    return bytes;
  }

  @Override
  public void close() {
    if (ownThreads != null) {
      ownThreads.shutdown();
    }
  }
}
