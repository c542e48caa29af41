package org.enablegrid.internal.net;

/**
 * The streams and buffers with which two kernels keep a given window in flight.
 *
 * <p>Half of a socket's buffer is counted as window, which is what older kernels advertise. On the
 * testbed (Linux 7.3, one stream at 50 ms, buffers of 64 KiB to 8 MiB), rate x RTT came to 61-66%
 * of a receive buffer and at least 72% of a send buffer. So a request of R, which the kernel
 * doubles, is worth R, and autotuning to A is worth A / 2.
 *
 * <p>Example: 1 Gbit/s x 80 ms is 10 MB, or 12.5 MB with headroom. Hosts that autotune to 64 KiB
 * but grant requests of 4 MiB cover that with 3 streams of 4.17 MB.
 *
 * @param streams the fewest whose windows cover the path with headroom, at most 64
 * @param sendBufferBytes to request on each stream; 0 where autotuning grants as much
 * @param receiveBufferBytes likewise, at the receiver
 */
public record WindowPlan(int streams, int sendBufferBytes, int receiveBufferBytes) {
  public static final int MAX_STREAMS = 64;

  /** Queueing lengthens the round trip, and an estimate may be a little low. */
  public static final double HEADROOM = 1.25;

  /** The kernel doubles a request within an int. */
  public static final int MAX_REQUEST_BYTES = Integer.MAX_VALUE / 2;

  /** Plans for a path whose RTT x bottleneck is {@code windowBytes}. */
  public static WindowPlan cover(long windowBytes, KernelLimits sender, KernelLimits receiver) {
    double wantedBytes = Math.max(1, windowBytes) * HEADROOM;
    long largestBytes = largestWindowBytes(sender, receiver);
    int streams = (int) Math.min(MAX_STREAMS, Math.ceil(wantedBytes / largestBytes));
    long shareBytes = Math.min(largestBytes, (long) Math.ceil(wantedBytes / streams));
    return new WindowPlan(
        streams,
        request(shareBytes, sender.autoSendBytes(), sender.maxSendRequestBytes()),
        request(shareBytes, receiver.autoReceiveBytes(), receiver.maxReceiveRequestBytes()));
  }

  /** The window that one stream can use, with buffers set where that helps. */
  public static long largestWindowBytes(KernelLimits sender, KernelLimits receiver) {
    long sendBytes = Math.max(sender.autoSendBytes() / 2, bestSendRequestBytes(sender));
    long receiveBytes =
        Math.max(receiver.autoReceiveBytes() / 2, bestReceiveRequestBytes(receiver));
    return Math.max(1, Math.min(sendBytes, receiveBytes));
  }

  /** The largest send buffer to request, or 0 where autotuning reaches as far. */
  public static int bestSendRequestBytes(KernelLimits host) {
    return request(Long.MAX_VALUE, host.autoSendBytes(), host.maxSendRequestBytes());
  }

  /** The largest receive buffer to request, or 0 where autotuning reaches as far. */
  public static int bestReceiveRequestBytes(KernelLimits host) {
    return request(Long.MAX_VALUE, host.autoReceiveBytes(), host.maxReceiveRequestBytes());
  }

  private static int request(long windowBytes, long autoBytes, long maxRequestBytes) {
    long grantedBytes = Math.min(windowBytes, Math.min(maxRequestBytes, MAX_REQUEST_BYTES));
    return grantedBytes > Math.max(0, autoBytes / 2) ? (int) grantedBytes : 0;
  }
}
