package org.enablegrid.transfer.internal.remote.gridftp;

/**
 * Tells when to ask a server for buffers. SBUF ends its autotuning and may be capped at 208 KiB, so
 * it can lose by ten times. It cannot lose where each stream keeps less than that in flight. Pure.
 *
 * <p>Example: 16 streams carry 64 Mbit/s over 80 ms, which is 40 KB each. With 2 GB left, new
 * connections are worth their few round trips.
 */
final class WindowGauge {
  /** Linux doubles it, to what its autotuning usually reaches. */
  static final int WIDE_BUFFER_BYTES = 2 << 20;

  private static final int NARROW_WINDOW_BYTES = 128 << 10;
  private static final long LEAST_RTT_NANOS = 2_000_000;
  private static final long SHORTEST_SPAN_NANOS = 500_000_000;
  private static final int ROUND_TRIPS_PER_SPAN = 6;
  private static final double WORTHWHILE_NANOS = 30e9;

  private final long rttNanos;
  private final int streams;
  private int spans;
  private long spanStartNanos;
  private long spanStartBytes;

  WindowGauge(long rttNanos, int streams) {
    this.rttNanos = rttNanos;
    this.streams = streams;
  }

  /** The first span after the first byte is slow start, and the second decides. */
  boolean isNarrow(long nowNanos, long movedBytes, long leftBytes) {
    long spanNanos = nowNanos - spanStartNanos;
    boolean due =
        spans == 0 || spanNanos >= Math.max(SHORTEST_SPAN_NANOS, ROUND_TRIPS_PER_SPAN * rttNanos);
    if (movedBytes == spanStartBytes || !due || rttNanos < LEAST_RTT_NANOS) {
      return false;
    }
    double bytesPerNano = (double) (movedBytes - spanStartBytes) / spanNanos;
    spanStartNanos = nowNanos;
    spanStartBytes = movedBytes;
    return ++spans == 3
        && bytesPerNano * rttNanos / streams < NARROW_WINDOW_BYTES
        && leftBytes / bytesPerNano > WORTHWHILE_NANOS;
  }
}
