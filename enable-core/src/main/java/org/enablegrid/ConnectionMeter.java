package org.enablegrid;

import java.net.InetAddress;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.enablegrid.model.Direction;
import org.enablegrid.model.Observation;
import org.jspecify.annotations.Nullable;

/**
 * Counts what one connection moves, and tells {@link Enable} when it is closed. Thread-safe.
 *
 * <p>A rate is taken from the connection's start to its last byte, so idle time lowers it, and it
 * counts only as a lower bound on the path. A direction with less than 1 MiB is not reported.
 */
public final class ConnectionMeter implements AutoCloseable {
  private static final long MIN_BYTES = 1 << 20;

  private final Consumer<Observation> listener;
  private final InetAddress local;
  private final InetAddress remote;
  private final @Nullable Duration handshake;

  /** What was written last may still wait in the kernel, so this much never counts as sent. */
  private final long unsentBytes;

  private final LongSupplier nanoClock;
  private final long startNanos;
  private long receivedBytes;
  private long lastReceivedNanos;
  private long sentBytes;
  private long lastSentNanos;
  private boolean closed;

  ConnectionMeter(
      Consumer<Observation> listener,
      InetAddress local,
      InetAddress remote,
      @Nullable Duration handshake,
      long unsentBytes,
      LongSupplier nanoClock) {
    this.listener = listener;
    this.local = local;
    this.remote = remote;
    this.handshake = handshake;
    this.unsentBytes = unsentBytes;
    this.nanoClock = nanoClock;
    startNanos = nanoClock.getAsLong();
  }

  /** Counts the result of a read. Zero and the -1 of a stream's end count for nothing. */
  public synchronized void received(long bytes) {
    if (bytes > 0) {
      receivedBytes += bytes;
      lastReceivedNanos = nanoClock.getAsLong();
    }
  }

  /** Counts bytes that the socket has taken. */
  public synchronized void sent(long bytes) {
    if (bytes > 0) {
      sentBytes += bytes;
      lastSentNanos = nanoClock.getAsLong();
    }
  }

  /** Reports, once and without blocking. It leaves the socket open. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      report(Direction.RECEIVE, receivedBytes, lastReceivedNanos);
      report(Direction.SEND, sentBytes - unsentBytes, lastSentNanos);
    }
  }

  private void report(Direction direction, long bytes, long endNanos) {
    if (bytes >= MIN_BYTES) {
      Observation seen =
          Observation.of(local, remote, direction, bytes, Duration.ofNanos(endNanos - startNanos));
      listener.accept(handshake == null ? seen : seen.withRtt(handshake));
    }
  }
}
