package org.enablegrid.internal.advice;

import org.enablegrid.internal.net.KernelLimits;
import org.enablegrid.internal.net.WindowPlan;
import org.enablegrid.model.Abilities;
import org.enablegrid.model.Abilities.Buffers;

/**
 * Plans for a program that cannot set each end's buffer to what suits that end.
 *
 * <p>Example: 180 ms x 45 Mbit/s wants 1.27 MB with headroom. Between hosts that autotune to 64
 * KiB, that is 39 streams without buffers. If both ends can be set, and the peer caps a request at
 * 212,992 bytes, it is 6 streams of 211 kB.
 */
final class LimitedPlan {
  private LimitedPlan() {}

  /** Returns a plan whose two buffers are both the one size that the program should ask for. */
  static StreamPlan cover(
      long windowBytes,
      double lossRate,
      KernelLimits here,
      KernelLimits peer,
      boolean sending,
      Abilities abilities) {
    Buffers buffers = abilities.buffers();
    long autoBytes = autoWindowBytes(here, sending);
    long maxBytes = maxRequestBytes(here, sending);
    if (buffers == Buffers.BOTH) {
      autoBytes = Math.min(autoBytes, autoWindowBytes(peer, !sending));
    }
    long grantedBytes =
        buffers == Buffers.BOTH ? Math.min(maxBytes, maxRequestBytes(peer, !sending)) : maxBytes;
    boolean sets = buffers != Buffers.NONE && grantedBytes > autoBytes;

    KernelLimits near = sets ? here : autotuning(here);
    KernelLimits far = autotuning(peer);
    if (sets && buffers == Buffers.BOTH) {
      near = fixed(here, grantedBytes);
      far = fixed(peer, grantedBytes);
    }
    StreamPlan free =
        StreamPlan.cover(windowBytes, lossRate, sending ? near : far, sending ? far : near);
    int streams = Math.min(free.streams(), abilities.maxStreams());

    // A client may leave a file in one stream, and a buffer at one end is only a ceiling.
    int shares = buffers == Buffers.BOTH ? streams : 1;
    long wantedBytes =
        Math.min(maxBytes, (long) Math.ceil(windowBytes * WindowPlan.HEADROOM / shares));
    int buffer = sets && wantedBytes > autoBytes ? (int) wantedBytes : 0;
    return new StreamPlan(
        streams, buffer, buffer, free.congestion(), free.forLoss() && streams > 1);
  }

  /** A peer that has not told its limits is taken to autotune no further than this host does. */
  static KernelLimits guessPeer(KernelLimits here) {
    KernelLimits stock = KernelLimits.STOCK;
    return with(
        stock,
        Math.min(stock.autoReceiveBytes(), here.autoReceiveBytes()),
        Math.min(stock.autoSendBytes(), here.autoSendBytes()),
        stock.maxReceiveRequestBytes(),
        stock.maxSendRequestBytes());
  }

  private static long autoWindowBytes(KernelLimits host, boolean sending) {
    return (sending ? host.autoSendBytes() : host.autoReceiveBytes()) / 2;
  }

  private static long maxRequestBytes(KernelLimits host, boolean sending) {
    return Math.min(
        WindowPlan.MAX_REQUEST_BYTES,
        sending ? host.maxSendRequestBytes() : host.maxReceiveRequestBytes());
  }

  private static KernelLimits autotuning(KernelLimits host) {
    return with(host, host.autoReceiveBytes(), host.autoSendBytes(), 0, 0);
  }

  private static KernelLimits fixed(KernelLimits host, long requestBytes) {
    return with(host, 0, 0, requestBytes, requestBytes);
  }

  private static KernelLimits with(
      KernelLimits host, long autoReceive, long autoSend, long maxReceive, long maxSend) {
    return new KernelLimits(
        autoReceive,
        autoSend,
        maxReceive,
        maxSend,
        host.defaultCongestion(),
        host.allowedCongestion(),
        host.cores());
  }
}
